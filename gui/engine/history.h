#pragma once

#include <map>

#include "diagnostics/diagnostics.h"

namespace larmor {

/// Copies of a running scene's state at some earlier steps, so that going back in time need not start from the launch.
/// They are of the present fields alone, and a scene of millions of particles has none.
class History {
public:
    /// Call after each frame. Keeps a copy for every few seconds of playback, and thins them out to stay within its
    /// memory.
    void note(Simulation& simulation, Diagnostics& diagnostics);

    /// Goes to the latest copy at or before a step, if that is nearer to it than the present. Returns whether it has.
    bool restore(Count step, Simulation& simulation, Diagnostics& diagnostics);

private:
    using Lists =
        std::map<std::string, std::pair<std::size_t, std::vector<std::byte>>>;  ///< with their counts of items
    class MemoryArchive;

    void forgetIfChanged(const Simulation& simulation);

    std::map<Count, Lists> copies_;
    std::tuple<int, std::vector<Measure>, DiagnosticsSettings> of_;  ///< the first is the epoch
    double secondsApart_ = 2;
};

}  // namespace larmor
