#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "physics/projection.h"
#include "support/error.h"

namespace larmor {

constexpr int sceneFormat = 1;

/// A value as the user wrote it: a number, a quantity with its unit, a formula or a name. Empty if left out.
struct Entry {
    std::string text;
    Place place;

    bool operator==(const Entry& other) const { return text == other.text; }
};

using VectorEntry = std::array<Entry, 3>;

// Each list of names is in the order of its enumeration.
enum class Units { Si, Normalized };
enum class Precision { Auto, Float32, Float64 };
enum class FieldType { Uniform, Formula };
enum class DrawMode { Auto, Points, Density };
inline const std::vector<std::string> unitsNames{"si", "normalized"};
inline const std::vector<std::string> precisionNames{"auto", "float32", "float64"};
inline const std::vector<std::string> fieldTypeNames{"uniform", "formula"};
inline const std::vector<std::string> drawModeNames{"auto", "points", "density"};
inline const std::vector<std::string> colorByNames{"energy", "speed", "source"};

struct Parameter {
    Entry name;
    Entry value;
    Entry min, max;  ///< the ends of its slider
    std::string description;

    bool operator==(const Parameter&) const = default;
};

struct Field {
    FieldType type = FieldType::Uniform;
    VectorEntry electric{{{"0"}, {"0"}, {"0"}}};
    VectorEntry magnetic{{{"0"}, {"0"}, {"0"}}};

    bool operator==(const Field&) const = default;
};

/// A position's shape or a velocity's distribution. forms.h lists the kinds and their keys.
struct Form {
    std::string kind;
    std::map<std::string, std::vector<Entry>> values;

    bool operator==(const Form&) const = default;
};

struct Source {
    std::string name;
    Entry species;  ///< or charge and mass
    Entry charge, mass;
    Entry count{"1"};
    Form position{"point", {{"at", {{"0"}, {"0"}, {"0"}}}}};
    Form velocity{"fixed", {{"value", {{"0"}, {"0"}, {"0"}}}}};

    bool operator==(const Source&) const = default;
};

struct RunSettings {
    Entry dt{"auto"};
    Entry steps;  ///< or duration
    Entry duration;
    std::optional<bool> relativistic;
    Precision precision = Precision::Auto;
    Count seed = 1;

    bool operator==(const RunSettings&) const = default;
};

struct ViewSettings {
    Entry speed{"auto"};      ///< simulated time a second
    Count stepsPerFrame = 0;  ///< if not 0, replaces the speed
    DrawMode draw = DrawMode::Auto;
    ColorBy color = ColorBy::Energy;
    bool orthographic = false;
    bool follow = false;
    bool adaptCount = false;  ///< the window scales the counts to suit the machine
    VectorEntry target;
    Entry radius, azimuth, elevation;

    bool operator==(const ViewSettings&) const = default;
};

/// What a scene file says. The file, the panels and --set all edit this; a Model is its meaning in numbers.
struct Scene {
    std::string title;
    std::string description;
    Units units = Units::Si;
    Entry lightSpeed;
    std::vector<Parameter> parameters;
    RunSettings run;
    std::vector<Field> fields;
    std::vector<Source> sources;
    ViewSettings view;

    bool operator==(const Scene&) const = default;
};

constexpr int sceneBytesLimit = 1 << 20;
constexpr int parameterLimit = 256;
constexpr int fieldLimit = 256;
constexpr int sourceLimit = 256;
constexpr Count particleLimit = 1'000'000'000'000;
constexpr Count stepLimit = 1'000'000'000'000'000;
constexpr Count stepsPerFrameLimit = 1'000'000'000;

}  // namespace larmor
