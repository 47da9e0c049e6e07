#pragma once

#include "kernel/births/sampling.h"
#include "scene/quantities.h"

namespace larmor {

/// A scene's notes, as formulas of the parameters and the time.
class NoteFormulas {
public:
    /// One note at one moment.
    struct Value {
        Vec3d at;
        Vec3d vector;             ///< zero if none is typed
        double full;              ///< 0 if none is typed
        std::vector<Vec3d> path;  ///< if there is one, `at` is its end
    };

    NoteFormulas() = default;

    /// Throws for a note that is wrong.
    NoteFormulas(const Scene& scene, const Quantities& quantities);

    Value valueOf(std::size_t note, double time) const;

private:
    enum Part { X, Y, Z, VectorX, VectorY, VectorZ, Full, From, To, Parts };

    Graph graph_;
    std::vector<double> parameters_;
    std::vector<std::array<NodeId, Parts>> nodes_;
};

/// Its own text or, with none, the name of its field.
std::string textOf(const scene::Note& note);

}  // namespace larmor
