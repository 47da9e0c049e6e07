#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "formula/program.h"
#include "scene/electrodes.h"
#include "scene/fields.h"
#include "scene/measures.h"
#include "scene/sources.h"
#include "scene/space_charge.h"
#include "scene/tallies.h"
#include "scene/view_model.h"
#include "scene/walls.h"

namespace larmor {

struct ProcessKind;

/// A checked scene, in numbers: SI units, or the scene's own if it is normalized.
struct Model {
    bool normalized = false;
    bool relativistic = false;
    double lightSpeed = 1;
    std::vector<double> parameters;  ///< the scene's come first
    FieldGraph field;
    std::vector<Population> sources;
    std::optional<double> dt;
    double tolerance = 1e-3;
    std::optional<RunSettings::Trial> trial;
    std::optional<double> duration;  ///< above 0
    double startTime = 0;            ///< or that of a listed particle, if it comes sooner
    bool backward = false;           ///< any dt is then negative
    Count steps = 1000;              ///< if there is no duration
    ViewModel view;
    Potentials potentials;
    std::optional<Pusher> pusher;  ///< Boris in a classical scene, where all are one
    bool guidingCentres = false;
    std::vector<model::Wall> walls;
    std::vector<MeasureModel> measures;
    std::optional<double> cone;        ///< a pitch angle to mark in the plots, in radians
    std::vector<model::Solid> solids;  ///< the scene's own
    std::vector<PlacedFile> files;
    StatedFields stated;
    std::vector<const ProcessKind*> processes;
    ProcessNodes processNodes;
    std::vector<NodeId> heating;  ///< of each [[collision]], as in ProcessFormulas
    ParticleFormulas formulas;    ///< of the measures, the tallies and the condition to stop on
    std::vector<model::Tally> tallies;
    NodeId stop = Graph::zero;
    std::optional<std::size_t> movable;
    std::vector<std::shared_ptr<const IndexedMesh>> meshes;  ///< for each wall; they keep what it points to
    std::optional<Electrodes> electrodes;
    std::optional<SpaceChargeModel> spaceCharge;
    bool radiates = false;
    bool frozenRadio = false;  ///< a complex map has no frequency

    /// Whether nothing but an error can change a guiding centre's canonical momentum about z.
    bool centresKeepMomentum() const;

    /// Whether it has a time tally, or a condition to stop on.
    bool observesSteps() const;

    /// Whether a particle may count for more than another.
    bool weighted() const;

    Count particles() const { return sources.empty() ? 0 : sources.back().spec.range.end(); }
    std::vector<Count> counts() const;

    /// The outline of the first wall that is an equilibrium's limiter; null if there is none.
    const Profile* limiter() const;

    /// The program of that kind, for its own field or for one that has more in the same graph.
    Program programFor(Program::Kind wanted) const { return programFor(wanted, field); }
    Program programFor(Program::Kind kind, FieldGraph whole) const;

    /// The radians in a step at which Boris's error in a gyration's rate, θ²/12, is the tolerance.
    double stepAngle() const { return std::sqrt(12 * tolerance); }

    /// −1 in a run backward in time, or else 1.
    double direction() const { return backward ? -1 : 1; }

    /// 1/c², or 0 in a classical scene.
    double inverseC2() const { return relativistic ? 1 / (lightSpeed * lightSpeed) : 0; }

    /// The unit that energies are reported in: the electronvolt, or 1.
    double energyUnit() const { return normalized ? 1 : constants::elementaryCharge; }
};

/// Throws InputError for any value that is wrong. The `movable` field costs more a step, but moving it compiles
/// nothing.
Model buildModel(const Scene& scene, std::optional<std::size_t> movable = {});

/// The scene with that total, shared among its sources as its own is.
Scene withParticles(Scene scene, Count particles);

/// A scene with no particles has a field to ask about, but cannot run.
void requireParticles(const Model& model);

}  // namespace larmor
