#pragma once

#include <optional>
#include "formula/calculus.h"
#include "scene/file_fields.h"

namespace larmor {

/// A motion that may leave the fields as they are: a shift along a line, or a turn about one.
struct Symmetry {
    Vec3d shift, spin, center;

    Vec3d at(const Vec3d& position) const { return shift + cross(spin, position - center); }
    bool operator==(const Symmetry&) const = default;
};

/// What the fields derive from, as far as the scene says. These are nodes of the field's graph.
struct Potentials {
    NodeId electric = Graph::zero;
    NodeId gravity = Graph::zero;
    bool complete = true;  ///< the two account for all of E and g, so that there is a total energy

    /// Set if one of them may jump: the first of two parameters, its JumpScales. While they are 0, a jump has no field.
    std::optional<int> jumpScales;
    VectorNode vector{};  ///< of the fields that have one
    /// r·Aφ, if the whole of B is one tokamak's, about the z axis. Its symmetry is then exact, which no trial could
    /// show.
    NodeId axialFlux = Graph::zero;
    std::vector<Symmetry> candidates;  ///< the turns and shifts along the fields' own axes
};

/// The fields that no potential gives, and which may therefore break Maxwell's equations.
struct StatedFields {
    VectorNode electric{}, magnetic{};
    VectorNode typedB{};  ///< the part of that B which comes from no file
};

/// A B that changes in time, and the E that it would bring.
struct Induction {
    VectorNode magnetic, electric;
};

struct SummedFields {
    FieldGraph field;
    Potentials potentials;
    /// The scene's, then the models' settings, which are parameters too so that their sliders recompile nothing.
    std::vector<double> parameters;
    std::vector<PlacedFile> files;
    StatedFields stated;
    std::vector<Induction>
        inductions;  ///< their B is in the field, but neither part is among the stated, and their E is yet to be added
    bool frozenRadio = false;  ///< a complex map has no frequency
};

/// The placement of the `movable` field becomes parameters too.
SummedFields sumFields(const Scene& scene, const Quantities& quantities, std::optional<std::size_t> movable = {});

}  // namespace larmor
