#pragma once

#include <functional>

#include "simulation/communicator.h"

namespace larmor {

/// Runs `work` as one of the ranks that mpirun or srun started, or else alone. It is told its number among the ranks
/// on this machine. Only the leader's standard output is kept, and an error on one rank ends them all.
void runOnRanks(const std::function<void(const Communicator&, int localRank)>& work);

}  // namespace larmor
