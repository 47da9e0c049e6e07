#pragma once

#include "formats/hdf5/hdf5.h"
#include "formats/import.h"

// What the readers of openPMD's meshes and of its particles share.
namespace larmor::openpmd {

// What Larmor adds to the standard in its own files.
constexpr const char* softwareName = "Larmor";
constexpr const char* sceneDataset = "scene";
constexpr const char* unitsAttribute = "unitSystem";
constexpr const char* sourceAttribute = "sourceName";

/// The groups that a root attribute such as basePath = "/data/%T/" stands for, in order of their numbers.
class Moments {
public:
    Moments(const hdf5::Object& root, const char* attribute);

    bool empty() const { return names_.empty(); }
    hdf5::Object last() const { return parent_->child(names_.back()); }

    /// Says which in the report.
    hdf5::Object choose(std::optional<Count> snapshot, ImportReport& report) const;

private:
    std::optional<hdf5::Object> parent_;
    std::vector<std::string> names_;
};

/// Throws unless the file says that it is openPMD.
hdf5::Object openRoot(const std::string& path);
std::string formatOf(const hdf5::Object& root);

/// The record of E or of B in an iteration, by its name or else by its dimension.
std::optional<hdf5::Object> findMesh(const hdf5::Object& root, const hdf5::Object& iteration, bool electric);
std::vector<hdf5::Object> speciesOf(const hdf5::Object& root, const hdf5::Object& iteration);
std::string speciesNameOf(const hdf5::Object& species);

/// Counts the values read, and tells the caller's progress now and then.
class Meter {
public:
    Meter(const ImportProgress& progress, double total);
    void add(Count values);
    void finish() const;

private:
    const ImportProgress& progress_;
    double total_;
    Count done_ = 0;
    Count told_ = 0;
};

/// A dataset, or the group that stands for a constant one.
struct Component {
    explicit Component(hdf5::Object from);

    /// A real number, as a file may claim more than an integer holds.
    double size() const;
    void read(const hdf5::RunVisitor& visit, Meter& meter) const;

    /// Sets `factor` to `replacement` or to unitSI. `key` is the scene's name for the replacement.
    void takeUnit(std::optional<double> replacement, const std::string& key, ImportReport& report);

    hdf5::Object object;
    hdf5::Shape shape;
    std::optional<std::complex<double>> constant;
    std::complex<double> factor = 1;  ///< read() gives the real part of this times the stored value
};

}  // namespace larmor::openpmd
