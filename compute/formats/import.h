#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernel/math/portable.h"

// What all readers of other programs' files share.
namespace larmor {

/// What a reader understood, and what it had to assume. Each text is a sentence.
struct ImportReport {
    struct Assumption {
        std::string text;
        std::string key;  ///< of the scene, which overrides it; empty if the file leaves no choice
    };

    std::string format;
    std::vector<std::string> facts;
    std::vector<Assumption> assumptions;

    void assume(const std::string& text, const std::string& key = "");
};

enum class DecimalMark { Auto, Point, Comma };

/// What the scene says about a file, in place of what the file says or a reader would assume. Units are in SI.
struct ImportOptions {
    std::optional<double> lengthUnit;    ///< length_unit
    std::optional<double> electricUnit;  ///< E_unit
    std::optional<double> magneticUnit;  ///< B_unit
    std::optional<double> velocityUnit;  ///< velocity_unit
    std::vector<std::string> columns;    ///< columns: a table's headings, in order; "-" skips one
    DecimalMark decimal{};               ///< decimal
    std::optional<Count> snapshot;       ///< snapshot: which of the file's moments, counted from 0; else the last
    std::string group;                   ///< group: an openPMD species, or a value of a table's source column
    bool sameOffAxis = false;            ///< off_axis: a table along z alone is not paraxial
    double lightSpeed = 0;               ///< of a relativistic scene
    double restEnergy = 0;               ///< of the source's particles in such a scene, in the unit of its output
    std::optional<int> periods;          ///< periods: how often a table along φ repeats in a turn

    bool operator==(const ImportOptions&) const = default;
};

/// Called on the reader's own thread, several times a second, with the share done. It may throw to cancel.
using ImportProgress = std::function<void(double share)>;

constexpr Count mapNodeLimit = 300'000'000;
constexpr Count listedParticleLimit = 1'000'000'000;

}  // namespace larmor
