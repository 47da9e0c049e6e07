#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "kernel/picture/projection.h"
#include "scene/entry.h"
#include "scene/observables.h"

// The part of a scene that says how it is shown and filmed. None of it changes an orbit.
namespace larmor {

// Each list of names is in the order of its enumeration.
enum class DrawMode { Auto, Points, Density };
enum class Theme { Auto, Dark, Light };
enum class ColorMap { Ember, Lagoon, Dusk, Grey };
enum class ShownFields { None, Magnetic, Electric, Both };
enum class Axis { X, Y, Z };
enum class Sliced { None, Magnetic, Electric, Bx, By, Bz, Ex, Ey, Ez };
enum class Annotation { Title, Description, Time, Axes, ScaleBar, ColorBar, Plots, Measures };
enum class NotedField { None, Magnetic, Electric, Gravity };
inline const std::vector<std::string> drawModeNames{"auto", "points", "density"};
inline const std::vector<std::string> themeNames{"auto", "dark", "light"};
inline const std::vector<std::string> colorMapNames{"ember", "lagoon", "dusk", "grey"};
inline const std::vector<std::string> fieldLineNames{"none", "B", "E", "both"};
inline const std::vector<std::string> sliceNames{"none", "B", "E", "Bx", "By", "Bz", "Ex", "Ey", "Ez"};
inline const std::vector<std::string> notedFieldNames{"none", "B", "E", "g"};
inline const std::vector<std::string> cutNames{"none", "x", "y", "z"};
inline const std::vector<std::string> axisNames{"x", "y", "z"};
inline const std::vector<std::string> annotationNames{"title",     "description", "time",  "axes",
                                                      "scale-bar", "color-bar",   "plots", "measures"};

inline bool isElectric(Sliced what) {
    return what == Sliced::Electric || what >= Sliced::Ex;
}

/// Whether it is one component, with its sign, and not a strength.
inline bool isSigned(Sliced what) {
    return what >= Sliced::Bx;
}

/// A camera, of which any part may be left out.
struct Pose {
    VectorEntry target;
    Entry radius, azimuth, elevation;

    bool operator==(const Pose&) const = default;
};

struct ViewSettings {
    Entry speed{"auto"};      ///< simulated time a second
    Count stepsPerFrame = 0;  ///< if not 0, replaces the speed
    DrawMode draw = DrawMode::Auto;
    ColorBy color = ColorBy::Energy;
    Observable observed = Observable::Energy;  ///< what the colours show, unless they show kinds
    std::array<Entry, 2> colorRange;
    bool orthographic = false;
    bool follow = false;
    bool adaptCount = false;  ///< the window scales the counts to suit the machine
    Pose pose;
    Entry turntable{"0 deg"};  ///< an angle a second

    Theme theme = Theme::Auto;
    ColorMap colorMap = ColorMap::Ember;
    bool glow = false;
    std::set<Annotation> show{Annotation::Title,    Annotation::Description, Annotation::Axes,
                              Annotation::ScaleBar, Annotation::ColorBar,    Annotation::Plots};

    Count trails = 0;
    Entry trailLength{"2"};  ///< in seconds of playback
    ShownFields fieldLines = ShownFields::None;
    Count fieldLineCount = 24;
    bool arrows = true;
    bool equipotentials = true;
    Sliced slice = Sliced::None;
    Axis sliceAxis = Axis::Y;
    Entry sliceAt{"0"};
    std::optional<Axis> cut;
    Entry cutAt{"0"};
    bool rz = false;
    Entry aspect{"1"};
    Entry opacity{"1"};

    std::optional<Observable> colored() const { return showsKinds(color) ? std::nullopt : std::optional(observed); }
    bool operator==(const ViewSettings&) const = default;
};

/// One [[camera]].
struct SavedView {
    std::string name;
    Pose pose;
    std::string caption;

    bool operator==(const SavedView&) const = default;
};

namespace scene {

/// One [[note]]: a label, an arrow or a path.
struct Note {
    std::string text;
    VectorEntry at = zeroVector;
    VectorEntry vector;
    NotedField of = NotedField::None;
    Entry full;
    std::array<Entry, 2> over;
    Entry source;
    bool follows = false;
    bool visible = true;

    bool operator==(const Note&) const = default;
};

}  // namespace scene

/// What a clip shows at one moment.
struct Keyframe {
    Entry at;  ///< seconds into the clip
    Pose pose;
    std::map<std::string, Entry> parameters;
    std::string caption;  ///< until the next keyframe

    bool operator==(const Keyframe&) const = default;
};

struct VideoSettings {
    Count width = 1920;
    Count height = 1080;
    Count fps = 30;
    Entry seconds;
    Entry start{"0"};  ///< the simulated time of the first frame
    Entry pictureAt;

    bool operator==(const VideoSettings&) const = default;
};

constexpr Count trailLimit = 1000;
constexpr Count fieldLineLimit = 200;
constexpr int savedViewLimit = 64;
constexpr int noteLimit = 64;
constexpr Count boldLimit = 16;
constexpr int keyframeLimit = 256;
constexpr Count smallestSide = 16;
constexpr Count sideLimit = 8192;
constexpr Count pixelLimit = Count(8192) * 4320;
constexpr Count fpsLimit = 240;
constexpr double clipSecondsLimit = 3600;

}  // namespace larmor
