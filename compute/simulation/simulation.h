#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "scene/model.h"
#include "simulation/launch_settings.h"
#include "simulation/plan.h"

namespace larmor {

/// Makes the buffer that holds the particles. The window passes one that OpenGL owns.
using BufferFactory = std::function<std::unique_ptr<Buffer>(Backend&, std::size_t bytes)>;

/// Called every few hundredths of a second with the steps done so far. It may throw to abandon the run, which leaves
/// the particles at different times until the next restart.
using ProgressCallback = std::function<void(double steps)>;

/// A scene running on a back end. It keeps time, and decides what to launch when.
class Simulation {
public:
    Simulation(const Scene& scene, const LaunchSettings& launch, Purpose purpose, BufferFactory factory = {});

    // If one of these three throws, the simulation goes on with its last scene.

    /// Changes to the fields and dt act on the running particles. A change to the sources launches them afresh.
    void update(const Scene& scene);
    void restart(const Scene& scene);

    /// Applies all but the choice of back end and device.
    void setLaunch(const LaunchSettings& launch);

    /// Takes the steps and waits for them. Launches end at multiples of the steps a launch.
    void advance(Count steps, const ProgressCallback& progress = {});

    /// Checks a sample of the particles against the field where they are now, for the warnings. In the window, an
    /// automatic dt that has become too long is chosen again.
    void review();

    /// Reads consecutive particles, from `first`.
    void read(Count first, std::span<ParticleRecord> records);

    /// About `size` particles, evenly spaced, with some of every source and none that is lost.
    std::vector<Probe> sample(Count size);

    Count lost();

    /// Steps really taken by live particles.
    double pushes();

    /// The most particles that would fit if the present ones were freed.
    Count capacity(bool float64) const;

    std::vector<std::string> warnings();

    const Scene& scene() const { return setup_.scene; }
    const Model& model() const { return setup_.model; }
    const Plan& plan() const { return setup_.plan; }
    bool float64() const { return setup_.float64; }
    const LaunchSettings& launch() const { return launch_; }
    const KernelInfo& kernel() const { return kernel_; }
    Backend& backend() { return *opened_.backend; }
    const std::string& whyNotCuda() const { return opened_.whyNotCuda; }
    const ParticleStore& store() const { return store_; }
    Count step() const { return step_; }
    double time() const { return originTime_ + double(step_ - originStep_) * plan().dt; }

    /// How many times the particles have been launched afresh.
    int generation() const { return generation_; }

    /// The rough cost of one push, in multiply-adds.
    int stepCost() const { return setup_.program->code().stepCost(); }

    /// The setting, or fewer if a formula is so long that one particle would hold up a launch.
    int stepsPerLaunch() const;

private:
    struct Setup {
        Scene scene;
        Model model;
        std::shared_ptr<const FieldProgram> program;
        Plan plan;
        bool float64 = false;

        KernelSpec kernel() const { return {program->code(), float64, model.relativistic}; }
    };

    static Setup compile(const Scene& scene);
    void launchAfresh(Setup next);
    void continueWith(Setup next, std::vector<Probe> probes);
    void adopt(Setup next);
    void allocateAndCreate();

    Purpose purpose_;
    LaunchSettings launch_;
    BufferFactory factory_;
    OpenedBackend opened_;
    ParticleStore store_;  // after the back end, which must outlive it
    Setup setup_;
    KernelInfo kernel_;
    std::vector<FieldCoefficients> coefficients_;  ///< for each source
    Extremes seen_;
    Count step_ = 0;
    Count originStep_ = 0;  ///< where dt last changed; time is never summed step by step
    double originTime_ = 0;
    int generation_ = 0;
};

}  // namespace larmor
