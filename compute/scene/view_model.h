#pragma once

#include <optional>
#include <vector>

#include "scene/notes.h"
#include "scene/quantities.h"

namespace larmor {

struct PoseModel {
    std::optional<Vec3d> target;
    std::optional<double> radius, azimuth, elevation;
};

struct KeyframeModel {
    std::size_t index;  ///< in the scene
    double at;
    PoseModel pose;
    std::map<std::size_t, double> parameters;  ///< by their number
};

/// The view's settings that are numbers. What is missing is chosen from the orbits.
struct ViewModel {
    std::optional<double> speed;
    Count stepsPerFrame = 0;
    PoseModel pose;
    std::optional<Interval> colorRange;  ///< in the unit that is shown
    double turntable = 0;
    double trailSeconds = 0;
    double sliceAt = 0;
    std::vector<PoseModel> cameras;
    std::vector<KeyframeModel> keyframes;  ///< in order of time
    double clipSeconds = 0;
    double clipStart = 0;
    std::optional<double> pictureAt;
    double cutAt = 0;
    double aspect = 1;
    double opacity = 1;
    std::vector<std::vector<Count>> bold;  ///< for each source
    NoteFormulas notes;
};

ViewModel resolveView(const Scene& scene, const Quantities& quantities);

/// Throws unless a picture can have this size.
void checkPictureSize(Count width, Count height, const Place& place);

}  // namespace larmor
