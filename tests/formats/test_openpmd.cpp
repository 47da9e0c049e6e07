#include <filesystem>

#include "formats/hdf5/hdf5.h"
#include "formats/openpmd/openpmd.h"
#include "kernel/math/constants.h"
#include "messages.h"
#include "simulation/field_sampler.h"
#include "support/output_file.h"

using namespace larmor;
using namespace larmor::testing;
using hdf5::Handle;
using hdf5::Object;
namespace fs = std::filesystem;

namespace {

using Sizes = std::vector<hsize_t>;
using ValueAt = std::function<double(int, int, int)>;

void setLabels(const Object& node, const std::vector<const char*>& labels) {
    const hsize_t count = labels.size();
    const Handle type(H5Tcopy(H5T_C_S1)), space(H5Screate_simple(1, &count, nullptr));
    H5Tset_size(type, H5T_VARIABLE);
    const Handle attribute(H5Acreate2(node.id(), "axisLabels", type, space, H5P_DEFAULT, H5P_DEFAULT));
    H5Awrite(attribute, type, static_cast<const void*>(labels.data()));
}

/// Compressed, in chunks that do not divide it. With no `valueAt`, nothing is written.
Object addArray(const Object& parent, const char* name, const Sizes& shape, const ValueAt& valueAt, double unit = 1,
                hid_t type = H5T_NATIVE_DOUBLE) {
    Sizes chunk = shape, size = shape;
    for (hsize_t& extent : chunk) extent = std::min<hsize_t>(extent, 2);
    const Handle space(H5Screate_simple(shape.size(), shape.data(), nullptr)), layout(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_chunk(layout, chunk.size(), chunk.data());
    H5Pset_deflate(layout, 1);
    const Handle dataset(H5Dcreate2(parent.id(), name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT));
    size.resize(3, 1);
    if (valueAt) {
        const bool complex = H5Tget_class(type) == H5T_COMPOUND;
        std::vector<double> values;
        for (hsize_t n = 0; n < size[0] * size[1] * size[2]; ++n) {
            values.push_back(valueAt(n / size[2] / size[1], n / size[2] % size[1], n % size[2]));
            if (complex) values.push_back(3 * values.back());
        }
        H5Dwrite(dataset, complex ? type : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    }
    Object node = parent.child(name);
    node.set("unitSI", unit);
    return node;
}

Object addConstant(const Object& parent, const char* name, const std::vector<double>& shape, double value) {
    Object node = parent.addGroup(name);
    node.set("value", value);
    node.setList("shape", shape, hdf5::Type::UInt64);
    node.set("unitSI", 1.0);
    return node;
}

Object createRoot(const std::string& path) {
    Object root = Object::createFile(path, path);
    root.set("openPMD", "1.1.0");
    root.set("basePath", "/data/%T/");
    root.set("meshesPath", "fields/");
    root.set("particlesPath", "particles/");
    root.addGroup("data");
    return root;
}

struct FieldMesh {
    std::vector<const char*> labels{"x", "z"};
    std::vector<double> spacing{1, 1}, offset{0, 0};
    std::string geometry = "cartesian", order = "C", name = "B", iteration = "7";
    double unit = 1;
};

Object addMesh(const Object& root, const FieldMesh& mesh) {
    Object record = root.child("data").addGroup(mesh.iteration).addGroup("fields").addGroup(mesh.name);
    setLabels(record, mesh.labels);
    record.set("geometry", mesh.geometry);
    record.set("dataOrder", mesh.order);
    record.setList("gridSpacing", mesh.spacing);
    record.setList("gridGlobalOffset", mesh.offset);
    record.set("gridUnitSI", mesh.unit);
    return record;
}

/// The sum of the maps, interpolated linearly. The coordinates are (x, y, z) or (r, φ, z).
Vec3d fieldAt(const MapFile& file, const Vec3d& point) {
    Vec3d sum{};
    for (const FieldMap& map : file.maps) {
        for (int corner = 0; corner < 1 << map.grid->rank; ++corner) {
            double weight = 1;
            int node = 0, stride = 1, bits = corner;
            for (const MapAxis& axis : map.axes) {
                const double along = std::array{point.x, point.y, point.z, point.x}.at(int(axis.along));
                const double cells = (along - axis.first) / axis.step;
                if (cells < -1e-9 || cells > axis.nodes - 1 + 1e-9) return {NAN, NAN, NAN};
                const int cell = std::min(int(cells), axis.nodes - 2);
                weight *= bits & 1 ? cells - cell : 1 - (cells - cell);
                node += (cell + (bits & 1)) * stride;
                stride *= axis.nodes;
                bits >>= 1;
            }
            sum = sum + weight * map.grid->values.at(node);
        }
    }
    return sum;
}

}  // namespace

/// Meshes and particles as other programs write them.
class TestOpenPmd : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> temporary_;
    std::filesystem::path folder_;
    std::string file_;

    MapFile meshes(const ImportOptions& options = {}) const { return readOpenPmdMeshes(file_, options, {}); }
    ParticleList particles(const ImportOptions& options = {}) const { return readOpenPmdParticles(file_, options, {}); }

    std::string meshError(const FieldMesh& mesh, const std::function<void(const Object&)>& fill) const {
        fill(addMesh(createRoot(file_), mesh));
        return inputErrorOf([&] { meshes(); });
    }

private slots:
    void init() {
        const hdf5::Lock beforeTheLibraryStarts;
        folder_ = temporary_.emplace().path().toStdString();
        file_ = folder_ / "file.h5";
    }

    void readsEitherOrder_data() {
        QTest::addColumn<bool>("fortran");
        QTest::newRow("C") << false;
        QTest::newRow("F") << true;
    }

    void readsEitherOrder() {
        QFETCH(bool, fortran);
        {
            // Both describe arrays that HDF5 indexes [y][z][x].
            const FieldMesh c{.labels = {"y", "z", "x"}, .spacing = {2, 4, 1}, .offset = {-2, 8, 1}, .unit = 0.5};
            const FieldMesh f{{"x", "z", "y"}, {1, 4, 2}, {1, 8, -2}, "cartesian", "F", "B", "7", 0.5};
            const Object record = addMesh(createRoot(file_), fortran ? f : c);
            const auto linear = [](int j, int k, int i) { return (1 + i) / 2.0 + 10 * (j - 1) + 100 * (4 + 2 * k); };
            addArray(record, "x", {3, 4, 5}, linear, 2, H5T_IEEE_F32BE);
            addArray(record, "y", {3, 4, 5}, linear, -1, H5T_NATIVE_LDOUBLE);
            addConstant(record, "z", fortran ? std::vector<double>{5, 4, 3} : std::vector<double>{3, 4, 5}, 7);
        }
        const MapFile file = meshes();
        QCOMPARE(file.maps.size(), 1u);
        QVERIFY(file.maps[0].grid->nodes == (std::array{5, 3, 4}));
        const double linear = 1.2 + 10 * 0.3 + 100 * 9;
        LARMOR_NEAR(fieldAt(file, {1.2, 0.3, 9}), (Vec3d{2 * linear, -linear, 7}), 1e-9);
        LARMOR_NEAR(fieldAt(meshes({.lengthUnit = 5, .magneticUnit = 3}), {12, 3, 90}),
                    (3.0 * Vec3d{linear, linear, 7}), 1e-9);
        QVERIFY(openPmdContentsOf(file_).fields);
        QCOMPARE(errorOf([&] { readOpenPmdMeshes(file_, {}, [](double) { throw Error("stop"); }); }), "stop");
    }

    void staggeredComponentsCoverOneBox() {
        {
            const Object record = addMesh(createRoot(file_), {.name = "E"});
            addArray(record, "x", {4, 5}, [](int i, int k, int) { return i + 0.5 + k; }).setList("position", {0.5, 0});
            addArray(record, "y", {4, 5}, [](int i, int k, int) { return i - k; }).setList("position", {0, 0});
            addArray(record, "z", {4, 4}, [](int, int k, int) { return k + 0.5; }).setList("position", {0, 0.5});
        }
        const MapFile file = meshes();
        QCOMPARE(file.maps.size(), 3u);
        QVERIFY(file.maps[0].electric);
        LARMOR_NEAR(fieldAt(file, {1.2, 99, 2.1}), (Vec3d{3.3, -0.9, 2.1}), 1e-12);
        LARMOR_NEAR(fieldAt(file, {0, 0, 0}), (Vec3d{0.5, 0, 0.5}), 1e-12);
        LARMOR_NEAR(fieldAt(file, {3.5, 0, 4}), (Vec3d{7.5, -1, 3.5}), 1e-12);
        LARMOR_CONTAINS(textOf(file.report), "the same at every y");
    }

    void thetaModeCrossesTheAxis() {
        {
            const Object record = addMesh(createRoot(file_), {.labels = {"z", "r"}, .geometry = "thetaMode"});
            const auto radius = [](int mode, int, int i) { return mode == 0 ? i + 0.5 : 0; };
            addArray(record, "r", {3, 4, 5}, radius).setList("position", {0, 0.5});
            addArray(record, "t", {3, 4, 5}, radius, 2).setList("position", {0, 0, 0.5});
            addArray(record, "z", {3, 4, 5}, [](int mode, int k, int i) {
                return mode == 0 ? k : mode * (i + 0.5);
            }).setList("position", {0, 0.5});
        }
        const Model model = buildModel(protonScene({"field=[{path='" + file_ + "'}]"}));
        // The first mode adds r cos φ + 2r sin φ to Bz.
        for (const auto& [x, y] : {std::pair(0.0, 0.0), {0.2, 0}, {-0.1, 0.3}, {3, -2}})
            LARMOR_NEAR(FieldSampler(model).at({x, y, 1.5}, 0).magnetic, (Vec3d{x - 2 * y, y + 2 * x, 1.5 + x + 2 * y}),
                        1e-6);
        // A term of degree n in B has the potential B × x/(n + 2), and all of these are linear.
        const Model ramp = buildModel(protonScene({"field=[{path='" + file_ + "', scale='1 + t/(1 s)'}]"}));
        const Vec3d at{3, -2, 1.5};
        LARMOR_NEAR(FieldSampler(ramp).at(at, 0).electric, (-1.0 / 3) * cross(Vec3d{7, 4, 0.5}, at), 1e-6);
    }

    void choosesAnIterationAndKeepsConstantsSmall() {
        {
            const Object root = createRoot(file_);
            for (const int step : {9, 10, 100})
                addConstant(addMesh(root, {.iteration = std::to_string(step)}), "y", {10'000, 10'000}, step);
        }
        LARMOR_NEAR(fieldAt(meshes(), {9999, 0, 9999}), (Vec3d{0, 100, 0}), 1e-12);
        QCOMPARE(meshes().maps[0].grid->values.size(), 4u);
        LARMOR_CONTAINS(textOf(meshes().report), "[snapshot] The last of the file's 3 snapshots");
        LARMOR_NEAR(fieldAt(meshes({.snapshot = 0}), {1, 0, 1}), (Vec3d{0, 9, 0}), 1e-12);
        LARMOR_CONTAINS(inputErrorOf([&] { meshes({.snapshot = 3}); }), "no snapshot 3");
    }

    void notANumberMakesANodeMissing() {
        addArray(addMesh(createRoot(file_), {}), "y", {2, 3}, [](int i, int k, int) { return i && !k ? NAN : 1.0; });
        const std::vector<Vec3d> values = meshes().maps[0].grid->values;
        QVERIFY(std::isnan(values[1].x) && std::isnan(values[1].y) && std::isnan(values[1].z));
        QVERIFY(values[2] == (Vec3d{0, 1, 0}));
    }

    void readsTheAcceleratorDialect() {
        {
            const Object root = createRoot(file_);
            root.set("externalFieldPath", "/ExternalFieldPath/%T/");
            const Object mesh = root.addGroup("ExternalFieldPath").addGroup("1");
            setLabels(mesh, {"z", "y", "x"});
            mesh.set("gridGeometry", "rectangular");
            mesh.setList("gridSize", {2, 3, 4});
            mesh.setList("gridSpacing", {1, 2, 3});
            mesh.setList("gridOriginOffset", {0, 0, 5});
            mesh.setList("gridLowerBound", {0, -1, 0});
            mesh.set("fieldScale", 2.0);
            mesh.set("RFphase", 0.25);
            mesh.set("harmonic", 2.0);
            mesh.set("fundamentalFrequency", 1e6);
            const Handle complex(H5Tcreate(H5T_COMPOUND, 16));
            H5Tinsert(complex, "r", 0, H5T_NATIVE_DOUBLE);
            H5Tinsert(complex, "i", 8, H5T_NATIVE_DOUBLE);
            const auto linear = [](int k, int j, int i) { return i + 10 * (2 * j - 2) + 100 * (5 + 3 * k); };
            addArray(mesh.addGroup("electricField"), "z", {4, 3, 2}, linear, 1, complex);
        }
        // A quarter of a turn brings in the imaginary part, which is three times the real one.
        const MapFile file = meshes();
        const Model model = buildModel(protonScene({"field=[{path='" + file_ + "'}]"}));
        LARMOR_NEAR(FieldSampler(model).at({0.5, -1, 6}, 0).electric, (Vec3d{0, 0, 2 * 3 * 590.5}), 1e-3);
        // Time turns the same way as the phase, so another quarter gives the real part, negated.
        LARMOR_NEAR(FieldSampler(model).at({0.5, -1, 6}, 1.25e-7).electric, (Vec3d{0, 0, -2 * 590.5}), 1e-3);
        LARMOR_CONTAINS(textOf(model.files[0].file->report), "2 MHz");
        LARMOR_CONTAINS(textOf(file.report), "[E_unit] Accelerator maps are often normalised");
        QVERIFY(openPmdContentsOf(file_).fields);
    }

    void refusesBadMeshes() {
        const ValueAt one = [](int, int, int) { return 1; };
        const auto array = [](const Sizes& shape, const ValueAt& valueAt) {
            return [=](const Object& record) { addArray(record, "x", shape, valueAt); };
        };
        LARMOR_CONTAINS(meshError({}, array({9000, 9000}, {})), file_ + ": /data/7/fields/B/x: it claims 81000000");
        LARMOR_CONTAINS(meshError({}, array({1ull << 30, 1ull << 30}, {})), "past the limit of 300,000,000");
        LARMOR_CONTAINS(meshError({}, array({2, 2, 2}, one)), "its rank is 3");
        LARMOR_CONTAINS(meshError({}, array({2, 2}, [](int, int, int) { return HUGE_VAL; })), "infinite");
        LARMOR_CONTAINS(meshError({.spacing = {1, 0}}, array({2, 2}, one)), "gridSpacing along z");
        LARMOR_CONTAINS(meshError({.spacing = {1}}, array({2, 2}, one)), "gridSpacing has 1 value, not 2");
        LARMOR_CONTAINS(meshError({.labels = {"x", "x"}}, array({2, 2}, one)), "names x twice");
        LARMOR_CONTAINS(meshError({.geometry = "spherical"}, array({2, 2}, one)), "'spherical'");
        const auto unequal = [&](const Object& record) {
            addArray(record, "x", {2, 2}, one);
            addArray(record, "y", {2, 3}, one);
        };
        LARMOR_CONTAINS(meshError({}, unequal), "B/y: its shape is (2, 3)");
        const auto linked = [&](const Object& record) {
            H5Lcreate_external((folder_ / "other.h5").c_str(), "/x", record.id(), "x", H5P_DEFAULT, H5P_DEFAULT);
        };
        LARMOR_CONTAINS(meshError({}, linked), "B/x: this is a link to another file");

        QCOMPARE(meshError({}, array({2, 2}, one)), "");
        LARMOR_CONTAINS(inputErrorOf([&] { particles(); }), "no particles");
        fs::resize_file(file_, fs::file_size(file_) - 100);
        LARMOR_CONTAINS(inputErrorOf([&] { meshes(); }), "truncated");
        saveWholeFile(file_, "x y z\n");
        LARMOR_CONTAINS(inputErrorOf([&] { meshes(); }), "not an HDF5 file");
    }

    void readsBeamPhysicsParticles() {
        {
            const Object root = Object::createFile(file_, file_), bunch = root.addGroup("bunch");
            root.set("openPMD", "2.0.0");
            root.set("basePath", "/bunch/");
            root.set("particlesPath", "./");
            bunch.set("speciesType", "electron");
            addArray(bunch.addGroup("position"), "x", {4}, [](int i, int, int) { return i; });
            addConstant(bunch.addGroup("momentum"), "z", {4}, 1e-22);
            addArray(bunch, "weight", {4}, [](int i, int, int) { return 1 + i; }, constants::elementaryCharge);
            // In flight, on the cathode, a probe, and lost.
            addArray(bunch, "particleStatus", {4}, [](int i, int, int) { return std::array{1, 0, 3, -15}[i]; });
        }
        const ParticleList list = particles();
        QCOMPARE(list.species, "electron");
        QCOMPARE(list.weights, (std::vector<double>{1, 2}));
        QCOMPARE(list.states[1].x.x, 1.0);
    }

    void aLonePositionServesEveryAxis() {
        addArray(addMesh(createRoot(file_), {}), "x", {2, 2}, [](int i, int, int) {
            return i;
        }).setList("position", {0.0});
        LARMOR_NEAR(fieldAt(meshes(), {0.25, 0, 0.5}), (Vec3d{0.25, 0, 0}), 1e-12);
    }

    void h5PartIsNamed() {
        Object::createFile(file_, file_).addGroup("Step#0");
        LARMOR_CONTAINS(inputErrorOf([&] { particles(); }), "an H5Part file");
    }

    void readsOtherProgramsParticles() {
        const auto write = [&](const ValueAt& weight, hsize_t weights) {
            const Object species = createRoot(file_).child("data").addGroup("1").addGroup("particles").addGroup("e");
            addArray(species.addGroup("position"), "x", {5}, [](int i, int, int) { return i; }, 1e-3, H5T_STD_I32LE);
            addConstant(species.addGroup("positionOffset"), "x", {5}, 2);
            addArray(species, "weighting", {weights}, weight);
            addConstant(species, "charge", {5}, -1);
            const Object momentum = species.addGroup("momentum"), mass = addArray(species, "mass", {5}, weight, 4);
            addArray(momentum, "z", {5}, weight, 7);
            for (const Object* record : {&momentum, &mass}) {
                record->set("macroWeighted", 1.0);
                record->set("weightingPower", 1.0);
            }
        };
        write([](int i, int, int) { return i; }, 5);
        const ParticleList list = particles();
        QVERIFY(list.weights == (std::vector<double>{1, 2, 3, 4}) && list.charge == -1 && list.mass == 4);
        LARMOR_NEAR(list.states[2].x, (Vec3d{2.003, 0, 0}), 1e-12);
        LARMOR_NEAR(list.states[2].u, (Vec3d{0, 0, 7}), 1e-12);
        LARMOR_NEAR(particles({.lengthUnit = 10}).states[2].x.x, 50, 1e-12);
        LARMOR_CONTAINS(textOf(list.report), "no position along y");

        write([](int i, int, int) { return 2 - i; }, 5);
        LARMOR_CONTAINS(inputErrorOf([&] { particles(); }), "e/weighting: the weight of particle 3 is negative");
        write([](int, int, int) { return NAN; }, 5);
        LARMOR_CONTAINS(inputErrorOf([&] { particles(); }), "not finite");
        write([](int, int, int) { return 1; }, 4);
        LARMOR_CONTAINS(inputErrorOf([&] { particles(); }), "it has 4 values, but position has 5");
    }
};

LARMOR_TEST(TestOpenPmd, QCoreApplication)
#include "test_openpmd.moc"
