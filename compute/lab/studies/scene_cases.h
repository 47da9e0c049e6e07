#pragma once

#include "lab/study.h"
#include "simulation/simulation.h"

namespace larmor::lab {

/// What a row of the scenes study times.
enum class Timed {
    Steps,
    Frame,          ///< the steps, and a density image of every particle
    Edit,           ///< the same, after a change to a formula
    UniformByHand,  ///< a loop that was written for this scene alone
    DipoleByHand,
    NaiveLoop,
};

struct SceneCase {
    std::string name;
    std::string label;
    Runs runs;
    std::string scene;  ///< its path under `resources`, with no extension
    double operations;  ///< the floating-point instructions of one push
    Timed timed = Timed::Steps;
    std::vector<std::string> overrides;
    bool narrow = false;   ///< kept from AVX-512
    bool settles = false;  ///< takes its steps once before they are timed

    std::string text() const;
};

const std::vector<SceneCase>& sceneCases();
const SceneCase& sceneCaseNamed(const std::string& name);

/// Fills in what a row says of the kernel that pushes.
void describeLaunch(const Simulation& simulation, Row& row);

std::unique_ptr<Problem> makeScenesProblem(const Workbench& bench, const Row& row);

}  // namespace larmor::lab
