#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/openpmd/grids.h"
#include "formats/openpmd/openpmd.h"
#include "kernel/math/constants.h"
#include "support/text.h"

namespace larmor {
namespace {

using namespace openpmd;
using hdf5::Object;

std::vector<double> numbersOf(const Object& node, const char* attribute, std::size_t count) {
    std::vector<double> values = node.numbers(attribute);
    if (values.empty()) node.fail(fmt::format("the attribute {} is missing", attribute));
    if (values.size() != count)
        node.fail(fmt::format("{} has {}, not {}", attribute, counted(std::ssize(values), "value"), count));
    return values;
}

/// The place of a name in (x, y, z) or (r, φ, z).
int indexOf(const Object& node, const std::string& name, bool cylindrical) {
    if (name == "z") return 2;
    if (name == (cylindrical ? "r" : "x")) return 0;
    if (cylindrical ? name == "t" || name == "theta" || name == "phi" : name == "y") return 1;
    node.fail(fmt::format("'{}' is not {}", name, cylindrical ? "r, t or z" : "x, y or z"));
}

Coordinate coordinateOf(int index, bool cylindrical) {
    using enum Coordinate;
    return (cylindrical ? std::array{R, Phi, Z} : std::array{X, Y, Z})[index];
}

const char* unitKeyOf(const MeshRecord& record) {
    return record.electric ? "E_unit" : "B_unit";
}

void addComponents(MeshRecord& record, std::size_t rank, const ImportOptions& options, ImportReport& report) {
    for (const std::string& name : record.object.childNames()) {
        const int index = indexOf(record.object, name, record.cylindrical);
        if (std::ranges::count(record.components, index, &MeshComponent::index) > 0)
            record.object.fail(fmt::format("the component {} is given twice", name));
        Component data(record.object.child(name));
        if (data.shape.size() != rank)
            data.object.fail(fmt::format("its rank is {}, but the mesh's is {}", data.shape.size(), rank));
        data.takeUnit(record.electric ? options.electricUnit : options.magneticUnit, unitKeyOf(record), report);
        record.components.push_back({index, std::move(data), std::vector<double>(rank)});
    }
    if (record.components.empty()) record.object.fail("this is not a vector: it has no components");
}

bool hasComplexValues(const MeshRecord& record) {
    return std::ranges::any_of(record.components, [](const MeshComponent& one) {
        return one.data.constant ? one.data.constant->imag() != 0 : one.data.object.isComplex();
    });
}

/// In the order of axisLabels.
std::vector<MeshAxis> labelledAxes(const MeshRecord& record, const ImportOptions& options, ImportReport& report) {
    const Object& node = record.object;
    const std::vector<std::string> labels = node.texts("axisLabels");
    if (labels.empty()) node.fail("the attribute axisLabels is missing");
    const std::vector<double> steps = numbersOf(node, "gridSpacing", labels.size());
    const std::vector<double> offsets = numbersOf(node, "gridGlobalOffset", labels.size());
    std::vector<double> units = options.lengthUnit ? std::vector{*options.lengthUnit} : node.numbers("gridUnitSI");
    if (units.empty()) {
        report.assume(node.path() + " has no gridUnitSI; lengths are taken as metres.", "length_unit");
        units = {1};
    }
    if (units.size() > 1) units = numbersOf(node, "gridUnitSI", labels.size());
    std::vector<MeshAxis> axes;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const Coordinate along = coordinateOf(indexOf(node, labels[i], record.cylindrical), record.cylindrical);
        if (std::ranges::count(axes, along, &MeshAxis::along) > 0)
            node.fail(fmt::format("axisLabels names {} twice", labels[i]));
        const double unit = units[i % units.size()];
        axes.push_back({along, offsets[i] * unit, steps[i] * unit});
    }
    return axes;
}

void takePosition(MeshComponent& component, bool modes, bool fortran, ImportReport& report) {
    const Object& node = component.data.object;
    if (!node.has("position"))
        return report.assume(node.path() + " has no position, and is taken to lie on the nodes.");
    const std::size_t rank = component.position.size();
    std::vector<double> position = node.numbers("position");
    if (position == std::vector{0.0}) return;  // openPMD-api's default, whatever the rank
    // Some writers count the axis of modes, and some do not.
    if (!modes || position.size() != rank) position = numbersOf(node, "position", rank - modes);
    if (fortran) std::ranges::reverse(position);
    if (std::ranges::any_of(position, [](double share) { return std::abs(share) > 1; }))
        node.fail("position lies outside the cell");
    std::ranges::copy_backward(position, component.position.end());
}

/// A constant's shape follows axisLabels, but some writers give it as HDF5 would.
void reverseConstantShapes(MeshRecord& record) {
    const auto stored = std::ranges::find_if(record.components, [](const auto& one) { return !one.data.constant; });
    for (MeshComponent& component : record.components) {
        if (component.data.constant &&
            (stored == record.components.end() || component.data.shape != stored->data.shape))
            std::ranges::reverse(component.data.shape);
    }
}

MeshRecord standardRecord(Object from, bool electric, const ImportOptions& options, ImportReport& report) {
    MeshRecord record{std::move(from), electric};
    const Object& node = record.object;
    const char* symbol = electric ? "E" : "B";
    if (node.name() != symbol)
        report.assume(fmt::format("{} is taken for {}, whose dimension it has.", node.path(), symbol));

    const std::string geometry = node.text("geometry"), order = node.text("dataOrder");
    const bool modes = geometry == "thetaMode", fortran = order == "F";
    record.cylindrical = modes || geometry == "cylindrical";
    if (!record.cylindrical && geometry != "cartesian")
        node.fail(fmt::format("the geometry is '{}', not cartesian, thetaMode or cylindrical", geometry));
    if (order.empty()) {
        report.assume(node.path() + " has no dataOrder, and is taken to be in C order.");
    } else if (!fortran && order != "C") {
        node.fail(fmt::format("dataOrder is '{}', not C or F", order));
    }

    record.axes = labelledAxes(record, options, report);
    if (fortran) std::ranges::reverse(record.axes);
    if (modes && record.axes.size() != 2) node.fail("a thetaMode mesh needs the two axisLabels r and z");
    if (modes) record.axes.insert(record.axes.begin(), MeshAxis{});
    addComponents(record, record.axes.size(), options, report);
    for (MeshComponent& component : record.components) takePosition(component, modes, fortran, report);
    if (fortran) reverseConstantShapes(record);

    if (record.components.size() < 3) report.assume(node.path() + " lacks a component, which is taken as 0.");
    if (hasComplexValues(record)) record.toImaginary = {0, -1};
    if (node.text("geometryParameters").find("imag=-") != std::string::npos) record.signOfSines = -1;
    return record;
}

/// The accelerator dialect gives these in the order (x, y, z) or (r, θ, z), however the arrays are stored.
std::vector<MeshAxis> externalAxes(const Object& mesh, bool cylindrical, const ImportOptions& options,
                                   ImportReport& report) {
    const std::vector<double> steps = numbersOf(mesh, "gridSpacing", 3), sizes = numbersOf(mesh, "gridSize", 3);
    const std::vector<double> origin = numbersOf(mesh, "gridOriginOffset", 3);
    const std::vector<double> lower =
        mesh.has("gridLowerBound") ? numbersOf(mesh, "gridLowerBound", 3) : std::vector<double>(3);
    if (cylindrical && (origin[0] != 0 || origin[1] != 0))
        report.assume("gridOriginOffset is taken as (r, θ, z) of the first node, and not as a shift of the axis.");
    const double unit = options.lengthUnit.value_or(1);
    std::vector<MeshAxis> axes;
    for (int i = 0; i < 3; ++i) {
        if (lower[i] != 0 && sizes[i] > 1)
            report.assume("The first node is taken to lie gridLowerBound cells from gridOriginOffset.");
        axes.push_back({coordinateOf(i, cylindrical), (origin[i] + lower[i] * steps[i]) * unit, steps[i] * unit});
    }
    return axes;
}

bool isStoredBackwards(const Object& mesh, const MeshRecord& record) {
    const std::vector<std::string> labels = mesh.texts("axisLabels");
    if (!labels.empty() && (labels.size() != 3 || indexOf(mesh, labels[1], record.cylindrical) != 1))
        mesh.fail("axisLabels is neither in the usual order nor in its reverse");
    for (const MeshComponent& component : record.components) {
        if (component.data.object.has("gridDataOrder")) return component.data.object.text("gridDataOrder") == "F";
    }
    return !labels.empty() && labels[0] == "z";
}

MeshRecord externalRecord(const Object& mesh, Object from, bool electric, const ImportOptions& options,
                          ImportReport& report) {
    const std::string geometry = mesh.text("gridGeometry");
    MeshRecord record{std::move(from), electric, geometry == "cylindrical"};
    if (!record.cylindrical && geometry != "rectangular")
        mesh.fail(fmt::format("gridGeometry is '{}', not rectangular or cylindrical", geometry));
    if (mesh.number("gridCurvatureRadius").value_or(0) != 0)
        mesh.fail("the grid is curved; only straight ones are read");
    record.axes = externalAxes(mesh, record.cylindrical, options, report);
    addComponents(record, 3, options, report);
    std::vector<double> sizes = mesh.numbers("gridSize");
    if (isStoredBackwards(mesh, record)) {
        std::ranges::reverse(record.axes);
        std::ranges::reverse(sizes);
    }

    // The field is the real part of Z exp(−2πi (f t + RFphase)).
    const double scale = mesh.number("fieldScale").value_or(1), phase = mesh.number("RFphase").value_or(0);
    for (MeshComponent& component : record.components) {
        Component& data = component.data;
        if (data.constant && !std::ranges::equal(data.shape, sizes)) std::ranges::reverse(data.shape);
        if (!std::ranges::equal(data.shape, sizes)) {
            data.object.fail(fmt::format("its shape is ({}), but gridSize asks for ({})", fmt::join(data.shape, ", "),
                                         fmt::join(sizes, ", ")));
        }
        data.factor *= scale * std::polar(1.0, -2 * constants::pi * phase);
    }
    const std::string& name = record.object.name();
    // With the other sign of time, that is the real part of Z's conjugate.
    if ((hasComplexValues(record) || phase != 0) && mesh.number("harmonic").value_or(0) != 0)
        record.toImaginary = {0, 1};
    if (phase != 0) report.facts.push_back(fmt::format("{} has an RFphase of {} turns.", name, phase));
    if (!(electric ? options.electricUnit : options.magneticUnit)) {
        report.assume(fmt::format("Accelerator maps are often normalised; {} is taken as it stands, in {}, times its "
                                  "fieldScale of {}.",
                                  name, electric ? "V/m" : "T", scale),
                      unitKeyOf(record));
    } else if (scale != 1) {
        report.facts.push_back(fmt::format("{} is multiplied by its fieldScale of {}.", name, scale));
    }
    return record;
}

std::vector<MeshRecord> recordsOf(const Object& root, const ImportOptions& options, MapFile& file) {
    ImportReport& report = file.report;
    const Moments external(root, "externalFieldPath"), iterations(root, "basePath");
    if (external.empty() && iterations.empty()) root.fail("this file has no iterations and no external fields");
    const Object moment = (external.empty() ? iterations : external).choose(options.snapshot, report);
    std::vector<MeshRecord> records;
    for (const bool electric : {false, true}) {
        if (external.empty()) {
            if (std::optional<Object> node = findMesh(root, moment, electric))
                records.push_back(standardRecord(std::move(*node), electric, options, report));
        } else if (std::optional<Object> node = moment.find(electric ? "electricField" : "magneticField")) {
            records.push_back(externalRecord(moment, std::move(*node), electric, options, report));
        }
    }
    if (records.empty()) moment.fail("this snapshot has no mesh of E or B");
    if (!external.empty()) {
        report.format += ", accelerator field mesh";
        file.frequency = moment.number("harmonic").value_or(0) * moment.number("fundamentalFrequency").value_or(0);
        if (!std::isfinite(file.frequency)) moment.fail("its frequency is not a finite number");
    }
    if (moment.has("eleAnchorPt"))
        report.facts.push_back(fmt::format("Positions count from the element's {}.", moment.text("eleAnchorPt")));
    return records;
}

bool isZero(const MeshRecord& record) {
    return std::ranges::all_of(record.components, [](const auto& one) { return one.data.constant == 0.0; });
}

}  // namespace

MapFile readOpenPmdMeshes(const std::string& path, const ImportOptions& options, const ImportProgress& progress) {
    const Object root = openRoot(path);
    MapFile file{.report = {formatOf(root)}};
    std::vector<MeshRecord> records = recordsOf(root, options, file);
    if (const auto zero = std::ranges::find_if(records, isZero); zero != records.end() && records.size() > 1) {
        file.report.facts.push_back(zero->object.path() + " is 0 everywhere, and is left out.");
        records.erase(zero);
    }
    double values = 0;
    for (const MeshRecord& record : records) {
        for (const MeshComponent& component : record.components)
            values += component.data.size() * (record.toImaginary != 0.0 ? 2 : 1);
    }
    Meter meter(progress, values);
    for (MeshRecord& record : records) addMaps(record, file, meter);
    meter.finish();
    return file;
}

}  // namespace larmor
