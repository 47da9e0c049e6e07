#include "diagnostics/diagnostics.h"
#include "formats/file_scenes.h"

using namespace larmor;
using namespace larmor::testing;

/// Particles from files, as a scene uses them.
class TestParticleFiles : public QObject, FileScenes {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        skipUnlessBackendRuns();
        files_.emplace();
    }

    void weightsCountInEveryDiagnostic() {
        const std::string path =
            file("p.csv", "x,y,z,vx,vy,vz,weight\n0,0,0,0,0,1,1e12\n0,0,0,0,0,-2,3e12\n0,0,0,0,0,-4,4e12\n");
        Simulation simulation =
            start(unitScene({"source=[{path='" + path + "', charge=1, mass=1}]", "run.dt=0.1",
                             "wall=[{shape='plane', center=[0, 0, 0.5]}]", "measure=[{name='v', of='vz'}]"}));
        Diagnostics diagnostics(simulation);
        diagnostics.follow(true);
        simulation.advance(10);
        diagnostics.sample();
        LARMOR_NEAR(diagnostics.tableOf(PlotKind::Lost).at(0, 1), 12.5, 1e-9);
        LARMOR_NEAR(diagnostics.tableOf(PlotKind::Hits).at(0, 1), 1e12, 1e3);
        LARMOR_NEAR(diagnostics.tableOf(PlotKind::Energy).at(0, 1), (3 * 2.0 + 4 * 8.0) / 7, 1e-9);
        LARMOR_NEAR(diagnostics.readings()[0].measured, -22.0 / 7, 1e-9);
        const Table histogram = diagnostics.tableOf(PlotKind::EnergyHistogram);
        double slow = 0;
        for (std::size_t bin = 0; bin < histogram.rows(); ++bin)
            slow += histogram.at(bin, 0) < 5 ? histogram.at(bin, 1) : 0;
        LARMOR_NEAR(slow, 3e12, 1e3);
        const double variance = (1 * 49 + 9 * 1 + 16 * 1) / 64.0 / 64, effective = 7.0 / 64 / variance;
        LARMOR_NEAR(LostFraction::of(simulation).error, std::sqrt(effective * 7 / 64 + 0.25) / (effective + 1), 1e-9);
    }

    void samplesOfASortedFileAreFair() {
        std::string rows = "x,y,z,vx,vy,vz\n";
        for (int i = 0; i < 6000; ++i) rows += fmt::format("{},{},0,0,0,{}\n", i / 6000.0, i % 12, 1 + i / 6000.0);
        const Scene scene = unitScene(
            {"source=[{charge=1, mass=1, count=7}, {path='" + file("sorted.csv", rows) + "', charge=1, mass=1}]",
             "run.dt=auto", "field.0.B=[0, 0, '1 + 9*x']", "diagnostics.tracked=300",
             "wall=[{shape='plane', center=[0, 0, 0.1], action='count'}]",
             "measure=[{name='a', of='vz', source=1}, {name='b', of='y', source=1}, {name='c', of='vz', wall=0}]",
             "measure.2.statistic=at-wall"});
        Simulation simulation = start(scene);
        LARMOR_NEAR(simulation.plan().dt, 0.01, 0.002);
        Diagnostics diagnostics(simulation);
        diagnostics.follow(false);
        simulation.advance(20);
        diagnostics.sample();
        LARMOR_NEAR(diagnostics.readings()[0].measured, 1.5, 0.005);
        LARMOR_NEAR(diagnostics.readings()[1].measured, 5.5, 0.05);
        LARMOR_NEAR(diagnostics.readings()[2].measured, 1.5, 0.005);
    }

    void listedParticlesAreChecked() {
        const std::string source =
            "source=[{path='" + file("q.csv", "x,y,z,vx,vy,vz\n1,2,3,0.6,0,0\n4,5,6,0,0,0\n") + "'";
        LARMOR_NEAR(endOf(unitScene({source + ", charge=0, mass=1}]", "run.relativistic=true"})).u.x, 0.75, 1e-12);
        LARMOR_CONTAINS(errorOf(unitScene({source + "}]"})), "give a species");
        LARMOR_CONTAINS(errorOf(unitScene({source + ", charge=0, mass=1, count=3}]"})),
                        "limit of the file's 2 particles");
        LARMOR_CONTAINS(errorOf(unitScene({source + ", charge=0, mass=1}]", "run.relativistic=true", "c=0.5"})),
                        "1.2 times the speed of light");
    }
};

LARMOR_TEST(TestParticleFiles, QCoreApplication)
#include "test_particle_files.moc"
