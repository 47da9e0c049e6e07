#include <QDropEvent>
#include <QMimeData>
#include <QProgressDialog>

#include "formats/fixtures.h"
#include "gui/window_driver.h"
#include "simulation/field_sampler.h"
#include "simulation/mesh_fixtures.h"

using namespace larmor;
using namespace larmor::testing;

class TestDataFiles : public WindowTest {
    Q_OBJECT

    static Vec3d magneticIn(WindowDriver& driver, const Vec3d& point) {
        return FieldSampler(driver.window.document().model()).at(point, 0).magnetic;
    }

    std::optional<Shell> files_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }
    void init() { files_.emplace(); }

    void aBareFileRunsAndIsNeverSavedOver() {
        files_->write("g1", Solovev::text());
        WindowDriver driver(unitScene());
        driver.triggerWithFile("Open", files_->pathOf("g1"));
        QTRY_VERIFY(driver.status().particles > 1 && driver.status().step > 0);
        LARMOR_CONTAINS(driver.find<QLabel>("field.0.report")->text(), "anticlockwise");
        driver.trigger("field.0.reading.show");
        driver.choose("field.0.Bt_sign", "clockwise");
        LARMOR_NEAR(magneticIn(driver, {2, 0, 0}).y, -2.0, 1e-6);
        driver.remove({"field", 0});
        QCOMPARE(driver.window.document().scene().fields.size(), 1U);  // the source and the wall need it

        driver.triggerWithFile("Save", files_->pathOf("mine.toml"));
        QCOMPARE(files_->read("g1").toStdString(), Solovev::text());
        LARMOR_CONTAINS(files_->read("mine.toml"), "path = \"g1\"");
    }

    void filesJoinASceneAndABadOneChangesNothing() {
        files_->write("b.csv", cubeTable([](const Vec3d& /*at*/) { return Vec3d{2, 0, 0}; }));
        files_->write("bad.csv", "x,y,z,Bx\n0,0,0,1\n1,0,0,one\n");
        files_->write("p.csv", "x,y,z,vx,vy,vz\n0,0,0,0.1,0,0\n0,0,0,0.2,0,0\n");
        WindowDriver driver(unitScene({"source.0.velocity=[0.1, 0, 0]"}));
        for (const char* name : {"bad.csv", "b.csv"}) {
            QCOMPARE(driver.window.document().scene().fields.size(), 1U);
            driver.answerWithFile(files_->pathOf(name));
            driver.trigger("add.field.file");
        }
        driver.type("field.1.scale", "1.5");
        LARMOR_NEAR(magneticIn(driver, {}), (Vec3d{3, 0, 1}), 1e-12);
        driver.answerWithFile(files_->pathOf("p.csv"));
        driver.trigger("add.source.file");
        QCOMPARE(driver.status().particles, 3);
    }

    void aMeshJoinsASceneAsAWall() {
        files_->write("cube.stl", binaryStlOf(cubeMesh(30)));
        files_->write("cut.stl", binaryStlOf(cubeMesh()).substr(0, 300));
        WindowDriver driver(unitScene({"source.0.power=1"}));
        for (const char* name : {"cut.stl", "cube.stl"}) {
            QVERIFY(driver.scene().walls.empty());
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(files_->pathOf(name))});
            QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
            for (QEvent* event : std::array<QEvent*, 2>{&enter, &drop})
                QCoreApplication::sendEvent(&driver.window, event);
            driver.settle();
        }
        LARMOR_CONTAINS(driver.find<QLabel>("wall.0.report")->text(), "12 triangles with an area of 5400 m²");
        driver.type("wall.0.length_unit", "cm");
        LARMOR_NEAR(driver.window.document().model().walls.at(0).radius, 0.15 * std::sqrt(3.0), 1e-7);
        driver.answerWithFile(files_->pathOf("cube.stl"));
        driver.trigger("add.wall.file");
        driver.choose("wall.1.shape", "sphere");
        QCOMPARE(driver.scene().walls.at(1).shape.kind, "sphere");
        driver.triggerWithFile("Save", files_->pathOf("mine.toml"));
        LARMOR_CONTAINS(files_->read("mine.toml"), "path = \"cube.stl\"");
    }

    void aLongImportCanBeCancelled() {
        std::string coils = "periods 1\nbegin filament\n";
        for (int i = 0; i < 2000; ++i) coils += fmt::format("1 0 {} 1 1 ring\n", 1e-3 * i);
        files_->write("coils", coils + "end\n");
        WindowDriver driver(unitScene());
        QTimer watch;
        connect(&watch, &QTimer::timeout, [&] {
            if (auto* dialog = driver.window.findChild<QProgressDialog*>("import"))
                dialog->findChild<QPushButton*>()->click();
        });
        watch.start(20);
        driver.triggerWithFile("Open", files_->pathOf("coils"));
        LARMOR_CONTAINS(driver.find<QLabel>("failure.text")->text(), "cancelled");
        QVERIFY(driver.window.document().scene() == unitScene());
    }

    void theWindowExportsWhatRunWrites() {
        const Scene scene = unitScene(
            {"source.0.count=50", "source.0.position={shape='sphere', radius=1}", "run.dt=0.1", "run.steps=30"});
        WindowDriver driver(scene);
        driver.trigger("Export particles");
        const auto save = [&](const QString& name) {
            driver.answerWithFile(files_->pathOf(name));
            driver.click("particles.export");
            QTRY_VERIFY_WITH_TIMEOUT(driver.find<QLabel>("particles.saved")->text().contains(name), 30000);
        };
        save("now.csv");
        QCOMPARE(files_->rowsOf("now.csv").size(), 51);
        QCOMPARE(files_->rowsOf("now.csv")[1][4].toDouble(), driver.particle().x.x);

        driver.choose("particles.when", "through");
        driver.choose("particles.which", "these");
        driver.find<QLineEdit>("particles.every")->setText("10");
        driver.find<QLineEdit>("particles.subset")->setText("3-4");
        save("run.csv");
        files_->run("larmor", {"run", "run.csv.toml", "--backend", onCuda() ? "cuda" : "cpu", "--every", "10", "--ids",
                               "3,4", "-o", "same.csv"});
        QCOMPARE(files_->rowsOf("run.csv").size(), 9);
        QCOMPARE(files_->read("run.csv"), files_->read("same.csv"));
    }

    void aLossStudyNeedsOnlyTheWindow() {
        files_->write("g", Solovev::text());
        // Straight up from the axis, too fast for the field to bend, to the diamond's top corner at 0.8 m.
        WindowDriver driver(loadScene(
            files_->pathOf("g").toStdString(),
            {"source=[{charge=1e-30, mass=1, count=3, position=[2, 0, 0], velocity=[0, 0, 1e6]}]", "run.dt=1e-8"}));
        driver.trigger("Export particles");
        driver.choose("particles.when", "at the end");
        for (const char* box : {"particles.only_lost", "particles.details"}) driver.find<QAbstractButton>(box)->click();
        for (const auto& [duration, report] : {std::pair("0.5 us", "Saved 0 rows"), {"1 us", "Saved 3 rows"}}) {
            driver.find<QLineEdit>("particles.duration")->setText(duration);
            QFile::remove(files_->pathOf("lost.csv"));
            driver.answerWithFile(files_->pathOf("lost.csv"));
            driver.click("particles.export");
            QTRY_VERIFY_WITH_TIMEOUT(driver.find<QLabel>("particles.saved")->text().contains(report), 30000);
        }
        QCOMPARE(files_->rowsOf("lost.csv")[0].back(), "pitch0");
        LARMOR_NEAR(files_->rowsOf("lost.csv")[1][6].toDouble(), 0.8, 1e-6);
        QStringList corners = files_->read("lost.csv.limiter.csv").split('\n', Qt::SkipEmptyParts);
        corners.sort();
        QCOMPARE(corners, (QStringList{"1.2,0", "2,-0.8", "2,0.8", "2.8,0", "r,z"}));
    }
};

LARMOR_TEST(TestDataFiles, QApplication)
#include "test_data_files.moc"
