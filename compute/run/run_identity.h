#pragma once

#include "run/run_options.h"

namespace larmor {

/// What must be the same for a run to go on from a checkpoint. Its length may differ, and so may its ranks.
struct RunIdentity {
    std::string scene;                            ///< without what is only shown, and with checksums for paths
    std::map<std::string, std::string> settings;  ///< by what a message calls them

    static RunIdentity of(const Simulation& simulation, const RunOptions& options);

    /// Throws an InputError that names a difference.
    void requireSameAs(const RunIdentity& saved, const std::string& path) const;

    /// Restores only the settings that it has.
    void transfer(Archive& archive);
};

}  // namespace larmor
