#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "formula/program.h"
#include "formula/units.h"
#include "kernel/processes/process.h"

namespace larmor {

/// Some particles in the CPU's rows, and a row for each of a process's inputs.
template <class Real>
struct ProcessBlock {
    int lanes;
    Vec3<Real*> u;
    const Real* const* inputs;
    const Real* shares;  ///< of that step, that each lane takes
    const Dice* dice;    ///< of each lane, but for the stage, which is the step's
    ProcessStep<Real> step;
};

/// What some [[collision]] entries of one type come to.
struct ProcessFormulas {
    std::vector<NodeId> inputs;   ///< the members of the process's struct
    NodeId rate = Graph::zero;    ///< see ProcessNodes
    std::vector<NodeId> heating;  ///< of each entry: the mean power that it takes from a particle
};

/// All that the scene file and the two back ends must know of a process.
struct ProcessKind {
    /// A formula of x, y, z, t, psi and the parameters.
    struct Key {
        std::string name;
        Dimension dimension;
        std::string help = "A formula of x, y, z and t";
        std::string unit;
        bool required = true;
        std::vector<std::string> choices;  ///< if it is one of these words; its value is then that word's place
        bool ofEnergy = false;             ///< it may use `energy`, which is then the node `collisionEnergy`

        /// No word is the first.
        std::size_t choiceOf(const std::string& word) const {
            return word.empty() ? 0 : std::ranges::find(choices, word) - choices.begin();
        }
    };

    static constexpr NodeId collisionEnergy = Graph::span;

    /// What an entry's species is. Its "mass", and any "charge", are among its Values.
    enum class Background { None, Charged, Neutral };

    /// The formulas that one entry gives, by their keys.
    using Values = std::map<std::string, NodeId>;

    /// The particle that a process acts on. Its u is the graph's.
    struct Subject {
        NodeId charge, mass;
        double inverseC2;
        const FieldGraph& field;
        double angle;  ///< that a step may take
        bool isCentre;
    };

    std::string type;  ///< of a [[collision]]
    std::vector<Key> keys;
    Background background = Background::None;
    bool apart = false;  ///< each entry is a process of its own
    /// Makes a process of some entries. Without it, each is a process, whose members are its keys. It may throw an
    /// InputError that has no place.
    std::function<ProcessFormulas(Graph&, std::span<const Values>, const Subject&)> combine;
    std::string structName;
    std::string header;  ///< the text that gives NVRTC the struct
    int inputCount = 0;
    std::tuple<void (*)(const ProcessBlock<float>&), void (*)(const ProcessBlock<double>&)> onCpu;
};

/// Add to it before any scene is read.
std::deque<ProcessKind>& processKinds();

template <template <class> class Process, class Real>
void actOnBlock(const ProcessBlock<Real>& block) {
    for (int i = 0; i < block.lanes; ++i) {
        Vec3<Real> u{block.u.x[i], block.u.y[i], block.u.z[i]};
        ProcessStep<Real> step{block.shares[i] * block.step.dt, block.step.inverseC2, block.dice[i], block.step.second};
        step.dice.stage = block.step.dice.stage;
        named<Process<Real>>(OutputsOfLane<Real>{block.inputs, i}).act(u, step);
        std::tie(block.u.x[i], block.u.y[i], block.u.z[i]) = std::tie(u.x, u.y, u.z);
    }
}

/// Fills in what follows from the process's struct.
template <template <class> class Process>
ProcessKind kindOf(ProcessKind kind) {
    kind.inputCount = sizeof(Process<float>) / sizeof(float);
    kind.onCpu = {actOnBlock<Process, float>, actOnBlock<Process, double>};
    return kind;
}

}  // namespace larmor
