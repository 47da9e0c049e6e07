#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "diagnostics/gauge.h"
#include "simulation/launch_settings.h"
#include "support/text.h"
#include "tracing/picked_orbit.h"
#include "view/camera.h"

namespace larmor {

/// The same scene on another back end or thread count, measured on a sample.
struct Baseline {
    bool cuda = false;
    int threads = 0;
    Count particles = 0;
    int stepsPerLaunch = 0;
    double pushesPerSecond = 0;  ///< 0 until it has been measured
    /// With no GPU, the same on the live threads. The live push shares its cores with the drawing, and would lose.
    double onLiveThreads = 0;
    bool impossible = false;  ///< with space charge, a sample would time the grid and little else
};

struct DiagnosticsReport {
    std::vector<Reading> readings;
    std::map<std::string, Table> tables;  ///< of the scene's plots
};

struct PickedReport {
    Count id;
    std::string source;
    bool lost;
    bool followed;
    PickedOrbit::Moment now;
    Table history;
};

/// The state of the simulation at one frame, as plain data for the widgets.
struct EngineStatus {
    int revision = 0;  ///< of the last request that was dealt with
    int generation = 0;
    bool cuda = false;
    std::string device;
    std::string whyNotCuda;
    bool interop = false;
    std::string whyCopying;
    KernelInfo kernel;
    LaunchSettings launch;
    bool float64 = false;
    bool normalized = false;
    DrawMode draw = DrawMode::Auto;
    Camera camera;
    bool cameraMoved = false;  ///< by the user, since the scene opened
    bool highlights = false;

    Count particles = 0;
    Count lost = 0;
    Count stopped = 0;
    Count capacity = 0;
    Count step = 0;
    Count runSteps = 0;  ///< the scene's own length
    double time = 0;
    double dt = 0;
    double playbackSpeed = 0;
    double secondsAStep = 0;  ///< that pushing has taken of late
    std::vector<std::string> warnings;
    std::vector<Count> hits;  ///< at each wall
    std::shared_ptr<const DiagnosticsReport> diagnostics;
    std::shared_ptr<const PickedReport> picked;
    std::optional<double> recordedSeconds;

    // Of this frame alone.
    Count steps = 0;
    bool behind = false;  ///< the machine could not keep up the playback speed
    double pushes = 0;    ///< as really taken: a particle's own steps need not be the frame's
    double pushSeconds = 0;
    double drawSeconds = 0;
    double diagnosticsSeconds = 0;

    Baseline baseline;

    BackendChoice backend() const { return cuda ? BackendChoice::Cuda : BackendChoice::Cpu; }
    /// "2.5 ns", or a bare number in a normalized scene.
    std::string timeText(double seconds) const { return withPrefix(seconds, normalized ? "" : "s"); }
};

}  // namespace larmor
