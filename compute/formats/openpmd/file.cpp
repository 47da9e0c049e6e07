#include "formats/openpmd/file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/foreign_formats.h"
#include "formats/openpmd/openpmd.h"
#include "support/text.h"

namespace larmor {
namespace openpmd {
namespace {

using hdf5::Object;

constexpr Count valuesPerReport = 1 << 18;

std::optional<Object> folderOf(const Object& root, const Object& iteration, const char* attribute) {
    return root.has(attribute) ? iteration.find(root.text(attribute)) : std::nullopt;
}

}  // namespace

Moments::Moments(const Object& root, const char* attribute) {
    if (!root.has(attribute)) return;
    const std::string pattern = root.text(attribute);
    const std::size_t mark = pattern.find("%T");
    parent_ = root.find(pattern.substr(0, mark));
    if (!parent_) return;
    if (mark == std::string::npos) {
        names_ = {"."};
        return;
    }
    names_ = parent_->childNames();
    std::erase_if(names_, [](const std::string& name) { return name.find_first_not_of("0123456789") != name.npos; });
    std::ranges::sort(names_, {}, [](std::string_view name) {
        name.remove_prefix(std::min(name.find_first_not_of('0'), name.size()));
        return std::pair(name.size(), name);
    });
}

Object Moments::choose(std::optional<Count> snapshot, ImportReport& report) const {
    const Count count = std::ssize(names_), index = snapshot.value_or(count - 1);
    if (index < 0 || index >= count) {
        parent_->fail(
            fmt::format("there is no snapshot {}: the file has {}, counted from 0", index, counted(count, "snapshot")));
    }
    Object chosen = parent_->child(names_[index]);
    if (!snapshot && count > 1)
        report.assume(fmt::format("The last of the file's {} is used.", counted(count, "snapshot")), "snapshot");
    std::string fact = fmt::format("Snapshot {} is {}", index, chosen.path().empty() ? "/" : chosen.path());
    if (const std::optional<double> time = chosen.number("time"))
        fact += fmt::format(", at t = {:.6g}", *time * chosen.number("timeUnitSI").value_or(1));
    report.facts.push_back(fact + ".");
    return chosen;
}

Object openRoot(const std::string& path) {
    Object root = Object::openFile(path);
    if (root.has("openPMD")) return root;
    if (root.has("_NCProperties")) refuseFormat(path, "a NetCDF file, but no wout or mgrid");
    if (root.find("Step#0") || root.find("Step#1")) refuseFormat(path, "an H5Part file");
    root.fail("this HDF5 file is not openPMD: its root has no attribute openPMD");
}

std::string formatOf(const Object& root) {
    return "openPMD " + root.text("openPMD");
}

std::optional<Object> findMesh(const Object& root, const Object& iteration, bool electric) {
    const std::optional<Object> meshes = folderOf(root, iteration, "meshesPath");
    if (!meshes) return std::nullopt;
    if (std::optional<Object> named = meshes->find(electric ? "E" : "B")) return named;
    const std::vector<double> dimension =
        electric ? std::vector<double>{1, 1, -3, -1, 0, 0, 0} : std::vector<double>{0, 1, -2, -1, 0, 0, 0};
    for (const std::string& name : meshes->childNames()) {
        Object record = meshes->child(name);
        if (name != "E" && name != "B" && record.numbers("unitDimension") == dimension && !record.childNames().empty())
            return record;
    }
    return std::nullopt;
}

std::vector<Object> speciesOf(const Object& root, const Object& iteration) {
    std::vector<Object> species;
    if (std::optional<Object> particles = folderOf(root, iteration, "particlesPath")) {
        // In BeamPhysics, the folder may be the one species itself.
        if (particles->find("position")) {
            species.push_back(std::move(*particles));
            return species;
        }
        for (const std::string& name : particles->childNames()) {
            Object group = particles->child(name);
            if (group.find("position")) species.push_back(std::move(group));
        }
    }
    return species;
}

std::string speciesNameOf(const Object& species) {
    return species.has("speciesType") ? species.text("speciesType") : species.name();
}

Meter::Meter(const ImportProgress& progress, double total) : progress_(progress), total_(total) {
    if (progress_) progress_(0);
}

void Meter::add(Count values) {
    done_ += values;
    if (done_ - told_ < valuesPerReport || !progress_) return;
    told_ = done_;
    progress_(std::min(1.0, done_ / total_));
}

void Meter::finish() const {
    if (progress_) progress_(1);
}

Component::Component(Object from) : object(std::move(from)) {
    if (object.isDataset()) {
        shape = object.shape();
        return;
    }
    if (!object.has("value") || !object.has("shape"))
        object.fail("this is neither a dataset nor a constant with the attributes value and shape");
    constant = object.complexNumber("value");
    for (const double extent : object.numbers("shape")) {
        if (extent < 0 || extent > 1e18 || extent != std::floor(extent)) object.fail("the shape is impossible");
        shape.push_back(Count(extent));
    }
}

double Component::size() const {
    double product = 1;
    for (const Count extent : shape) product *= extent;
    return product;
}

void Component::read(const hdf5::RunVisitor& visit, Meter& meter) const {
    const auto visitAndCount = [&](Count first, std::span<const double> values) {
        visit(first, values);
        meter.add(std::ssize(values));
    };
    if (!constant) return object.read(factor, visitAndCount);
    const Count total = Count(size()), row = shape.back();
    const std::vector<double> values(std::min(row, valuesPerReport), (factor * *constant).real());
    for (Count first = 0; first < total;) {
        const Count length = std::min<Count>(std::ssize(values), row - first % row);
        visitAndCount(first, std::span(values).first(length));
        first += length;
    }
}

void Component::takeUnit(std::optional<double> replacement, const std::string& key, ImportReport& report) {
    const std::optional<double> unit = replacement ? replacement : object.number("unitSI");
    if (unit == 0.0) object.fail("unitSI is 0");
    if (!unit) report.assume(object.path() + " has no unitSI, and is taken to be in SI units.", key);
    factor = unit.value_or(1);
}

}  // namespace openpmd

OpenPmdContents openPmdContentsOf(const std::string& path) {
    using namespace openpmd;
    const hdf5::Object root = openRoot(path);
    OpenPmdContents contents;
    if (const Moments external(root, "externalFieldPath"); !external.empty())
        contents.fields = external.last().find("magneticField") || external.last().find("electricField");
    if (const Moments iterations(root, "basePath"); !iterations.empty()) {
        const hdf5::Object last = iterations.last();
        contents.fields = contents.fields || findMesh(root, last, false) || findMesh(root, last, true);
        for (const hdf5::Object& species : speciesOf(root, last)) contents.species.push_back(speciesNameOf(species));
    }
    if (root.text("software") == softwareName) {
        if (const std::optional<hdf5::Object> scene = root.find(sceneDataset)) contents.scene = scene->readText();
    }
    return contents;
}

}  // namespace larmor
