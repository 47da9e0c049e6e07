#pragma once

#include "formula/calculus.h"
#include "scene/file_keys.h"

namespace larmor {

/// One that `induces` comes with all of its vector potential. A stellarator `amongCoils` reports that they serve
/// outside it.
std::shared_ptr<const FieldFile> importFieldOf(const Field& field, const Quantities& quantities, bool induces = false,
                                               bool amongCoils = false, Swing swing = Swing::OfTheFile);

/// A file's field as formulas of its own x, y and z.
struct FileFormulas {
    VectorNode electric{}, magnetic{};
    VectorNode potential{};  ///< as far as the import has it
    NodeId voltage = Graph::zero;
    NodeId flux = Graph::zero;       ///< of an equilibrium: 0 on the axis, 1 at the edge, and more outside the plasma
    NodeId psi = Graph::zero;        ///< the same, but as it is: below 1 beyond an X-point too
    NodeId roughFlux = Graph::zero;  ///< see Stellarator
    std::vector<NodeId> cells;       ///< lengths counted in cells of a grid
};

/// Of a complex map, they are of one part.
FileFormulas formulasOf(const FieldFile& file, bool zeroOutside, Graph& graph, bool imaginary = false);

/// How a file's field oscillates. With a phase of zero, it does not.
struct Oscillation {
    NodeId phase;  ///< ωt and its own
    NodeId omega;  ///< zero unless B is to follow from E
    double lightSpeed;
};

/// The real part of the file's field, times exp(i·phase).
FileFormulas formulasAt(const Oscillation& now, const FieldFile& file, bool zeroOutside, Graph& graph);

/// A file as it stands in a scene.
struct PlacedFile {
    std::size_t field;  ///< its number in the scene
    std::shared_ptr<const FieldFile> file;
    Vec3d center;
    std::array<Vec3d, 3> axes;
    NodeId flux, psi, roughFlux;  ///< like the next, as in FileFormulas but of the scene's coordinates
    std::vector<NodeId> cells;

    Vec3d toScene(const Vec3d& own) const { return center + own.x * axes[0] + own.y * axes[1] + own.z * axes[2]; }
    bool operator==(const PlacedFile&) const = default;
};

/// Of a tokamak or a stellarator. Null if there is none.
const PlacedFile* firstEquilibrium(std::span<const PlacedFile> files);

/// The same, but throws at `place` if there is none.
const PlacedFile& equilibriumAmong(std::span<const PlacedFile> files, const Place& place);

}  // namespace larmor
