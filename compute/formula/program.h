#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "formula/evaluator.h"
#include "formula/factoring.h"
#include "kernel/math/outputs.h"
#include "kernel/motion/boris.h"

namespace larmor {

/// Coefficients travel as kernel arguments, of which CUDA takes 32 kB.
constexpr int coefficientLimit = 4000;

/// Straight-line code that gives some outputs from a scaled position. Both back ends compile this.
///
/// Values are numbered: the graph's inputs, the coefficients fixed for a launch, those that change with each step, then
/// the result of each instruction. No parameter's value appears in the code, so a slider cannot change it. A sample has
/// several results, so leaves follow it to hold their numbers.
struct ProgramCode {
    struct Instruction {
        Op op;
        std::array<int, 3> operands;
        int sample = 0;  ///< its place among the samples, if it is one

        bool operator==(const Instruction&) const = default;
    };

    /// All that is read of one grid at one point.
    struct Sample {
        int grid;
        std::vector<GridTerm> terms;

        bool operator==(const Sample&) const = default;
    };

    static constexpr int firstFixed = Graph::time - Graph::x;

    int fixedCount = 0;
    int timedCount = 0;
    std::vector<Instruction> instructions;
    std::vector<int> outputs;
    bool electric = false;  ///< of a step's program, or a centre's
    bool readsMomentum = false;
    bool readsDelay = false;
    std::vector<GridLookup> grids;
    std::vector<Sample> samples;

    int firstTimed() const { return firstFixed + fixedCount; }
    int firstResult() const { return firstTimed() + timedCount; }
    bool isUniform() const { return instructions.empty(); }
    bool isConstant() const { return isUniform() && timedCount == 0; }

    /// Whether a particle can be lost by leaving a field map.
    bool hasEdge() const;

    /// The rough cost of one step with this field, in multiply-adds.
    int stepCost() const;

    bool operator==(const ProgramCode&) const = default;
};

template <template <class> class Named>
auto nodesOf(const Named<NodeId>& outputs) {
    return std::bit_cast<std::array<NodeId, sizeof outputs / sizeof(NodeId)>>(outputs);
}

/// The processes of a scene, as nodes of its field's graph. They may read u, and the parameters of a species.
struct ProcessNodes {
    std::vector<NodeId> inputs;    ///< the members of one process after another
    std::vector<NodeId> profiles;  ///< the formulas of place and time that those are made of
    NodeId rate = Graph::zero;     ///< at which they change u; a step may take 12 tolerances of one over this
};

/// These parameters follow the scene's in every program.
enum SpeciesParameter { ChargeParameter, MassParameter, SpeciesParameters };

/// Code, and the host's share of the work.
class Program {
public:
    enum class Kind {
        Step,     ///< its outputs are a ScaledField, and then the `inputs` of the scene's processes
        OwnStep,  ///< the same, for particles whose times differ: it reads their delay, in units of dt
        Outlook,  ///< for choosing such steps
        Centre,   ///< the field, as kernel/centres/centre_field.h names it
        Glance    ///< for choosing a centre's steps; the inputs of the processes follow
    };

    /// What the last three need to know.
    struct Traits {
        bool relativistic;
        bool roughMaps;    ///< a map may have features as small as its cells
        NodeId flux;       ///< for a Glance
        NodeId axialFlux;  ///< r·Aφ, for a Centre that keeps its canonical momentum
    };

    Program(FieldGraph field, int parameterCount, const ProcessNodes& processes = {}, Kind kind = Kind::Step,
            Traits traits = {});

    Program(Graph graph, int parameterCount, std::span<const NodeId> outputs);

    /// Its outputs are the members of a struct of nodes; see kernel/math/outputs.h.
    template <template <class> class Named>
    Program(Graph graph, int parameterCount, const Named<NodeId>& outputs)
        : Program(std::move(graph), parameterCount, std::span<const NodeId>(nodesOf(outputs))) {}

    const ProgramCode& code() const { return code_; }

private:
    friend class ProgramCoefficients;

    void checkSize() const;
    void compile(std::span<const NodeId> outputs);

    Graph graph_;
    std::vector<NodeId> coefficients_;  ///< the fixed, then the timed
    ProgramCode code_;
};

/// The coefficients of a program for one species and one dt.
class ProgramCoefficients {
public:
    /// A step's program needs the first three, and an outlook's all.
    struct Scales {
        double length = 1;
        double chargeToMass = 0;
        double dt = 0;
        double inverseC2 = 0;
        double angle = 0;  ///< the radians or e-foldings that a step may take
        double roundOff = 0;
        double charge = 0, mass = 0;  ///< for processes
    };

    ProgramCoefficients(const Program& program, std::span<const double> parameters, const Scales& scales);

    void setParameters(std::span<const double> parameters);

    const std::vector<double>& fixed() const { return fixed_; }

    /// Appends one row of the time table.
    void appendTimed(double time, std::vector<double>& table);

private:
    Scales scales_;
    Evaluator evaluator_;
    std::vector<NodeId> steady_, timed_;
    std::vector<double> fixed_;
};

/// Runs the code on the host, a point at a time, in float or double. It serves one thread.
template <class Real>
class Interpreter {
public:
    Interpreter(const ProgramCode& code, std::span<const double> fixed);

    /// The outputs, which hold until the next call.
    const Real* at(const Vec3<Real>& scaledPosition, const Real* timed, const Passage<Real>& passage = {}) const;

    bool isOffMap(const Vec3<Real>& scaledPosition, const Real* timed, const Passage<Real>& passage) const;

private:
    const ProgramCode& code_;
    mutable bool offMap_ = false;
    mutable std::vector<Real> values_, outputs_;
};

/// Runs a step's code for one point, to see what a precision makes of it.
template <class Real>
ScaledField<Real> interpret(const ProgramCode& code, const Vec3d& scaledPosition, std::span<const double> fixed,
                            std::span<const double> timed) {
    const std::vector<Real> row(timed.begin(), timed.end());
    return named<ScaledField<Real>>(Interpreter<Real>(code, fixed).at(convert<Real>(scaledPosition), row.data()));
}

}  // namespace larmor
