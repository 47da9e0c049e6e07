#pragma once

#include "formats/map_file.h"
#include "formats/openpmd/file.h"

namespace larmor::openpmd {

/// An axis of a record's arrays.
struct MeshAxis {
    std::optional<Coordinate> along;  ///< nothing for the azimuthal modes
    double offset = 0;                ///< in metres
    double step = 0;
};

struct MeshComponent {
    int index;  ///< in (x, y, z) or (r, φ, z)
    Component data;
    std::vector<double> position;  ///< in a cell, along each axis
};

/// E or B, as either dialect describes it.
struct MeshRecord {
    hdf5::Object object;
    bool electric = false;
    bool cylindrical = false;
    std::vector<MeshAxis> axes;             ///< slowest first, as HDF5 stores them
    std::vector<MeshComponent> components;  ///< at least one, each of the rank of `axes`
    /// Brings a value's imaginary part, as FieldMap has it, into its real one. 0 if it has none.
    std::complex<double> toImaginary = 0;
    double signOfSines = 1;  ///< of the azimuthal modes
};

/// Checks the sizes, and then reads the values into a map for each position in the cell, each azimuthal mode and each
/// part of a complex number.
void addMaps(MeshRecord& record, MapFile& file, Meter& meter);

}  // namespace larmor::openpmd
