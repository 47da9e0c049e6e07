#include <QFile>
#include <array>
#include <numeric>
#include <random>

#include "formats/fixtures.h"
#include "formats/meshes/mesh_file.h"
#include "kernel/walls/wall_hits.h"
#include "simulation/mesh_fixtures.h"
#include "testing.h"

using namespace larmor;
using namespace larmor::testing;

namespace {

/// A twisted, bumpy ring, so that its edges are both convex and concave.
Vec3d onBumpyRing(double theta, double phi) {
    const double minor = 0.6 + 0.15 * std::cos(2 * theta - 3 * phi), r = 2 + minor * std::cos(theta);
    return {r * std::cos(phi), r * std::sin(phi), minor * std::sin(theta)};
}

/// Möller and Trumbore's test, of every triangle.
double shareByBruteForce(const IndexedMesh& mesh, const Vec3d& start, const Vec3d& move) {
    double first = 2;
    for (int i = 0; i < mesh.count; ++i) {
        const auto [a, b, c] = mesh.cornersOf(i);
        const Vec3d p = cross(move, c - a), q = cross(start - a, b - a);
        const double determinant = dot(b - a, p), share = dot(c - a, q) / determinant;
        const double u = dot(start - a, p) / determinant, v = dot(move, q) / determinant;
        if (u >= 0 && v >= 0 && u + v <= 1 && share >= 0 && share <= 1) first = std::min(first, share);
    }
    return first;
}

/// To the foot of the perpendicular, from the normal equations, or else to an edge.
double distanceByBruteForce(const IndexedMesh& mesh, const Vec3d& point) {
    double least = HUGE_VAL;
    for (int i = 0; i < mesh.count; ++i) {
        const auto [a, b, c] = mesh.cornersOf(i);
        const Vec3d e = b - a, f = c - a, p = point - a;
        const double determinant = dot(e, e) * dot(f, f) - dot(e, f) * dot(e, f);
        const double u = (dot(p, e) * dot(f, f) - dot(p, f) * dot(e, f)) / determinant;
        const double v = (dot(p, f) * dot(e, e) - dot(p, e) * dot(e, f)) / determinant;
        if (u >= 0 && v >= 0 && u + v <= 1) least = std::min(least, length(p - u * e - v * f));
        for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
            const double share = std::clamp(dot(point - from, to - from) / dot(to - from, to - from), 0.0, 1.0);
            least = std::min(least, length(point - from - share * (to - from)));
        }
    }
    return least;
}

}  // namespace

class TestMeshes : public QObject {
    Q_OBJECT

    std::string written(const QString& name, const std::string& content) const {
        files_->write(name, content);
        return files_->pathOf(name).toStdString();
    }

    /// The unit scene, with no field.
    Scene withMesh(const Triangles& mesh, const std::string& keys, std::vector<std::string> overrides) const {
        overrides.insert(overrides.begin(),
                         {"field.0.B.2=0", fmt::format("wall=[{{shape='mesh', path='{}'{}}}]",
                                                       written("wall.stl", binaryStlOf(mesh)), keys)});
        return unitScene(overrides);
    }

    /// An override that lists particles, which reach their targets at t = 1.
    std::string aimedSource(const std::vector<std::pair<Vec3d, Vec3d>>& rays) const {
        std::string table = "x,y,z,vx,vy,vz\n";
        for (const auto& [from, to] : rays)
            table +=
                fmt::format("{},{},{},{},{},{}\n", from.x, from.y, from.z, to.x - from.x, to.y - from.y, to.z - from.z);
        return fmt::format("source=[{{charge=1, mass=1, path='{}'}}]", written("rays.csv", table));
    }

    std::optional<Shell> files_;

private Q_SLOTS:
    void initTestCase() { skipUnlessBackendRuns(); }
    void init() { files_.emplace(); }

    void everyFormatGivesTheSameTriangles() {
        const Triangles cube = cubeMesh(500);
        for (const auto& [name, content] : {std::pair("a.stl", binaryStlOf(cube)),
                                            {"b.STL", textStlOf(cube)},
                                            {"c.obj", objOf(cube)},
                                            {"d.ply", plyOf(cube, "ascii")},
                                            {"e.ply", plyOf(cube, "binary_little_endian")},
                                            {"f.ply", plyOf(cube, "binary_big_endian")}}) {
            const Model model = buildModel(unitScene({fmt::format(
                "wall=[{{shape='mesh', path='{}', length_unit='mm', center=[1, 0, 0]}}]", written(name, content))}));
            const PlacedMesh faces = facesOf(model.walls[0], 1);
            QCOMPARE(faces.mesh->count, 12);
            QCOMPARE(faces.mesh->vertexCount(), 8);
            QCOMPARE(faces.mesh->winding(), 1);
            for (int i = 0; i < 12; ++i)
                LARMOR_NEAR(faces.toScene(faces.mesh->cornersOf(i)[1]),
                            (Vec3d{1, 0, 0} + 1e-3 * cube.vertices[cube.triangles[i].b]), 1e-12);
        }
    }

    void polygonsAreCutIntoTriangles() {
        // An L, of three unit squares.
        const auto file =
            importMesh(written("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 .0 0\nf 1 2 3 4 5 6\n"));
        QCOMPARE(file->count, 4);
        LARMOR_NEAR(file->area * file->unit() * file->unit(), 3.0, 1e-12);
        QCOMPARE(file->winding(), 0);
    }

    void aBrokenFileIsRefusedWithItsCause() {
        const Triangles cube = cubeMesh();
        const std::string stl = binaryStlOf(cube), text = textStlOf(cube), ply = plyOf(cube, "binary_little_endian");
        const auto replaced = [](std::string all, const std::string& part, const std::string& other) {
            return all.replace(all.find(part), part.size(), other);
        };
        Triangles astray = cube, infinite = cube, flat = cube;
        astray.triangles[5].c = 8;
        infinite.vertices[3].y = HUGE_VAL;
        std::ranges::fill(flat.vertices, Vec3d{1, 1, 1});
        const std::vector<std::array<std::string, 3>> cases{
            {"stl", "", "empty"},
            {"stl", stl.substr(0, 400), "it has 6 of its 12 triangles"},
            {"stl", stl + stl, "longer than the 12 triangles"},
            {"stl", stl.substr(0, 80) + binaryOf(std::uint32_t(11'000'000)), "past the limit of 10,000,000"},
            {"stl", binaryStlOf(infinite), "not a finite number"},
            {"stl", binaryStlOf(flat), "no triangle with an area"},
            {"stl", text.substr(0, text.rfind(" facet")), "cut short"},
            {"stl", replaced(text, "-5.0", "five"), "line 4, column 11: expected a finite number"},
            {"stl", "x,y,z\n1,2,3\n", "not an STL file"},
            {"obj", objOf(astray), "a face names vertex 0"},
            {"obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", "line 4, column 7: a face names vertex 4"},
            {"obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2", "three corners"},
            {"obj", "v 0 0 0\nv 1 0", "three coordinates"},
            {"obj", "v 0 0 0\n", "no faces"},
            {"ply", ply.substr(0, ply.size() - 5), "cut short"},
            {"ply", ply.substr(0, 40), "cut short within its header"},
            {"ply", replaced(ply, "face 12", "face 4000000000"), "past the limit of 10,000,000"},
            {"ply", replaced(ply, "face 12", "face 9000000"), "cut short"},
            {"ply", plyOf(astray, "ascii"), "a face names vertex 8"},
            {"step", stl, "must end in .stl, .obj or .ply"}};
        for (int i = 0; const auto& [extension, content, cause] : cases) {
            const std::string path = written(asQString(fmt::format("{}.{}", i++, extension)), content);
            LARMOR_CONTAINS(inputErrorOf([&] { importMesh(path); }), cause);
        }
        const std::string huge = written("huge.stl", stl);
        QVERIFY(QFile::resize(asQString(huge), 2'000'000'000));
        LARMOR_CONTAINS(inputErrorOf([&] { importMesh(huge); }), "limit of 1 GB");
    }

    void theHierarchyAndTheClearanceAgreeWithBruteForce() {
        std::mt19937 random(21);
        std::normal_distribution<double> normal;
        const auto draw = [&] { return Vec3d{normal(random), normal(random), normal(random)}; };
        std::vector meshes{periodicSurface(onBumpyRing, 12, 21)};
        // Loose triangles of all sizes, some of them slivers.
        for (const int count : {1, 5, 150}) {
            Triangles heap;
            for (int i = 0; i < count; ++i) {
                const Vec3d a = draw(), edge = std::exp(normal(random) - 1) * draw();
                heap.vertices.insert(heap.vertices.end(),
                                     {a, a + edge, a + 0.4 * edge + (i % 3 == 2 ? 1e-5 : 0.3) * draw()});
                heap.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
            }
            meshes.push_back(std::make_shared<IndexedMesh>(heap));
        }
        int hits = 0;
        for (const auto& mesh : meshes) {
            const model::Wall wall = meshWall(*mesh, draw(), 0.7);
            for (int trial = 0; trial < 500; ++trial) {
                const auto [a, b, c] = mesh->cornersOf(int(random() % mesh->count));
                const Vec3d from = (1.0 / 3) * (a + b + c) + std::pow(10.0, trial % 5 - 3) * draw();
                const Vec3d move = trial % 2 == 0 ? draw() : 1.5 * ((1.0 / 3) * (a + b + c) - from);
                const Vec3d start = wall.center + wall.extent * from;
                const double share = std::min(contactWith(wall, start, wall.extent * move).share, 2.0);
                LARMOR_NEAR(share, shareByBruteForce(*mesh, from, move), 1e-7);
                hits += int(share <= 1);
                const double distance = wall.extent * distanceByBruteForce(*mesh, from);
                for (const double room : {clearance(wall.shape, wall, start),
                                          double(clearance(wall.shape, scaled<float>(wall, 1), convert<float>(start)))})
                    QVERIFY2(room <= distance && room >= 0.4 * distance - 1e-4 * wall.extent,
                             fmt::format("{} for {}", room, distance).c_str());
            }
        }
        QVERIFY(hits > 1000 && hits < 1900);
    }

    void raysAtCornersEdgesAndDiagonalsAreEachAbsorbedOnce() {
        std::vector<std::pair<Vec3d, Vec3d>> rays;
        for (int i = 0; i < 9 * 9 * 9; ++i) {
            const Vec3d to = 0.125 * convert<double>(Vec3<int>{i % 9 - 4, i / 9 % 9 - 4, i / 81 - 4});
            if (std::max({std::abs(to.x), std::abs(to.y), std::abs(to.z)}) < 0.5) continue;
            for (const Vec3d& from : {Vec3d{}, Vec3d{0.2, -0.1, 0.3}, 3.0 * to}) rays.emplace_back(from, to);
        }
        // With the first dt, a leg ends exactly on the wall.
        for (const char* dt : {"run.dt=0.4", "run.dt=0.25", "run.dt=0.0137", "run.dt=3"}) {
            for (const auto& [precision, tolerance] : {std::pair("float64", 1e-11), {"float32", 3e-5}}) {
                Simulation simulation = start(
                    withMesh(cubeMesh(), "",
                             {aimedSource(rays), dt, "run.steps=90", fmt::format("run.precision={}", precision)}));
                simulation.advance(90);
                QCOMPARE(simulation.counters().hits[0], rays.size());
                for (std::size_t i = 0; const ParticleRecord& end : recordsOf(simulation)) {
                    QCOMPARE(end.status, Status::Absorbed);
                    LARMOR_NEAR(end.lossTime, 1.0, tolerance);
                    LARMOR_NEAR(end.state.x, rays[i++].second, tolerance);
                }
            }
        }
    }

    void aBounceOnASeamOfAFlatMeshIsOneBounce() {
        const Triangles fan = polygonMesh(1, 12);
        std::vector<std::pair<Vec3d, Vec3d>> rays;
        for (const Vec3d& vertex : fan.vertices) {
            for (const double side : {-1.0, 1.0})
                rays.emplace_back(Vec3d{0.3, 0.1, side}, 0.5 * convert<double>(convert<float>(vertex)));
        }
        for (const auto& [precision, tolerance] : {std::pair("float64", 1e-11), {"float32", 3e-5}}) {
            Simulation simulation =
                start(withMesh(fan, ", action='reflect'",
                               {aimedSource(rays), "run.dt=0.4", fmt::format("run.precision={}", precision)}));
            simulation.advance(5);
            QCOMPARE(simulation.counters().hits[0], rays.size());
            for (std::size_t i = 0; const ParticleRecord& end : recordsOf(simulation)) {
                const auto [from, to] = rays[i++];
                LARMOR_NEAR(end.state.x, (Vec3d{2 * to.x - from.x, 2 * to.y - from.y, from.z}), tolerance);
            }
        }
    }

    void aReflectingMeshKeepsEveryParticleAndItsEnergy() {
        const auto ring = periodicSurface(onBumpyRing, 16, 40);
        Triangles vessel{.triangles = {ring->triangles, ring->triangles + ring->count}};
        std::vector<std::pair<Vec3d, Vec3d>> rays;
        for (const Vec3f& own : std::span(ring->vertices, ring->vertexCount())) {
            const Vec3d vertex = vessel.vertices.emplace_back(ring->unit() * convert<double>(own));
            rays.emplace_back(2.0 * unit(Vec3d{vertex.x, vertex.y, 0}), vertex);
        }
        for (const char* precision : {"run.precision=float32", "run.precision=float64"}) {
            // The first bounce of each is on a corner.
            Simulation simulation =
                start(withMesh(vessel, ", action='reflect'", {aimedSource(rays), "run.dt=0.4", precision}));
            simulation.advance(1000);
            QVERIFY(simulation.counters().hits[0] > 100'000);
            for (std::size_t i = 0; const ParticleRecord& end : recordsOf(simulation)) {
                QVERIFY(std::hypot(std::hypot(end.state.x.x, end.state.x.y) - 2, end.state.x.z) < 0.76);
                LARMOR_NEAR(length(end.state.u) / length(rays[i].second - rays[i].first), 1.0, 1e-4);
                ++i;
            }
        }
    }

    void aGyratingParticleMeetsAMeshAsItWouldAPlane() {
        // The unit circle reaches x = 0.5 at t = π/6.
        const ParticleRecord end = recordsAtEnd(withMesh(cubeMesh(), "", {"field.0.B.2=1", "run.dt=0.01"}))[0];
        LARMOR_NEAR(end.lossTime, constants::pi / 6, 5e-5);
        LARMOR_NEAR(end.state.u, (Vec3d{std::sqrt(0.75), -0.5, 0}), 5e-5);
    }

    void aSurfaceIsMeshedOnceAndKeptForAsLongAsItIsUsed() {
        QCOMPARE(periodicSurface(onBumpyRing, 8, 8), periodicSurface(onBumpyRing, 8, 8));
        QVERIFY(periodicSurface(onBumpyRing, 8, 8)->winding() != 0);
        Simulation simulation = start(withMesh(cubeMesh(), "", {"run.dt=0.2"}));
        for (int i = 0; i < 6; ++i) importMesh(written(QString("%1.stl").arg(i), binaryStlOf(cubeMesh(9))));
        simulation.advance(5);
        LARMOR_NEAR(recordsOf(simulation)[0].lossTime, 0.5, 1e-12);
    }

    void thePlasmasEdgeIsItsLastClosedSurface() {
        // Neutral, so it flies straight from the magnetic axis.
        Simulation simulation = start(unitScene(
            {fmt::format("field=[{{path='{}'}}]", written("g", Solovev::text())), "wall=[{shape='plasma-edge'}]",
             "source.0.charge=0", "source.0.position=[2, 0, 0]", "source.0.count=200",
             "source.0.velocity={distribution='isotropic', energy=0.5}", "run.dt=0.05", "run.steps=200"}));
        QVERIFY(simulation.model().walls[0].meetsCentres);
        QVERIFY(simulation.model().limiter() == nullptr);
        simulation.advance(200);
        for (const ParticleRecord& end : recordsOf(simulation)) {
            QCOMPARE(end.status, Status::Absorbed);
            LARMOR_NEAR(Solovev::flux(end.state.x), 1.0, 5e-3);
        }
    }

    void nothingLeavesTheVesselOfNcsx() {
        const std::string path = samplePath("ncsx_wall.stl");
        if (path.empty()) QSKIP("there is no folder of samples");
        const auto file = importMesh(path);
        QCOMPARE(file->count, 36'000);
        LARMOR_NEAR(file->area * file->unit() * file->unit(), 35.8, 0.05);
        for (const char* precision : {"run.precision=float32", "run.precision=float64"}) {
            Simulation simulation = start(
                unitScene({fmt::format("wall=[{{shape='mesh', path='{}'}}]", path), "field.0.B.2=0",
                           "source.0.position=[1.6, 0, 0]", "source.0.count=100000",
                           "source.0.velocity={distribution='isotropic', energy=0.5}", "run.dt=0.03", precision}));
            simulation.advance(200);
            QCOMPARE(simulation.lost(), 100'000);
        }
    }
};

LARMOR_TEST(TestMeshes, QCoreApplication)
#include "test_meshes.moc"
