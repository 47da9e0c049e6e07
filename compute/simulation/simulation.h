#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/model.h"
#include "simulation/births.h"
#include "simulation/launch_settings.h"
#include "simulation/launcher.h"
#include "simulation/plan.h"
#include "simulation/space_charge.h"
#include "simulation/tally_set.h"
#include "simulation/wall_loads.h"
#include "simulation/weights.h"
#include "support/archive.h"

namespace larmor {

/// Makes the buffer that holds the particles. The window passes one that OpenGL owns.
using BufferFactory = std::function<std::unique_ptr<Buffer>(Backend&, std::size_t bytes)>;

/// Called every few hundredths of a second with the steps done so far. It may throw to abandon the run, which leaves
/// the particles at different times until the next restart.
using ProgressCallback = std::function<void(double steps)>;

/// Takes the hits of one launch, in order of particle and time.
using HitSink = std::function<void(std::span<const Hit>)>;

/// How one life of a particle began.
struct Birth {
    Particle<double> state;
    double time;
};

/// A density image that is wanted after every advance.
struct StandingImage {
    std::vector<SplatSpec> specs;  ///< for each source
    Buffer* cells;
    int generation;
    std::optional<std::pair<int, Count>> shows;  ///< the epoch and the step, once an advance has drawn it
};

class Pacer;

/// A scene running on a back end. It keeps time, and decides what to launch when. In a job of several ranks, each
/// process pushes its share, and whatever reads particles or totals gives all of them.
class Simulation {
public:
    Simulation(const Scene& scene, const LaunchSettings& launch, Purpose purpose, BufferFactory factory = {});

    // If one of these throws, the simulation goes on with its last scene.

    /// Changes to the fields and dt act on the running particles. A change to the sources launches them afresh.
    void update(const Scene& scene) { update(scene, buildModel(scene)); }

    /// A `hurried` one, as of a drag, keeps the last plan where that can make no orbit wrong. The next that is not
    /// plans again.
    void update(const Scene& scene, Model built, bool hurried = false);
    void restart(const Scene& scene) { restart(scene, buildModel(scene)); }
    void restart(const Scene& scene, Model built);

    /// Frees the particles until the next restart.
    void dropParticles() { store_ = {}; }

    /// Applies all but the choice of back end and device.
    void setLaunch(const LaunchSettings& launch);

    /// Takes the steps and waits for them. Launches end at multiples of the steps a launch. For numbers,
    /// it stops early once every particle has ended, and shortens the step that would pass the scene's duration.
    ///
    /// If the next output is `toOutput` steps later still, particles with steps of their own may be left at any time up
    /// to that, so that this pause cuts no step.
    void advance(Count steps, const ProgressCallback& progress = {}, Count toOutput = 0);

    /// For as long as `image` lives, the last launch of each advance draws it too, unless the kernel has events.
    void drawWhileStepping(std::weak_ptr<StandingImage> image) { standingImage_ = std::move(image); }

    /// With space charge, lets the host's programs read the particles' own field of the last step.
    void fetchSelfField();

    /// A scene's model for reading its field at a time, with that of the particles if they act on each other.
    static Model modelForField(const Scene& scene, double time);

    /// Checks a sample of the particles against the field where they are now, for the warnings. In the window, an
    /// automatic dt that has become too long is chosen again.
    void review();

    /// Reads particles first, first + stride, ...
    void read(Count first, std::span<ParticleRecord> records, Count stride = 1);

    /// About `size` particles, evenly spaced, with some of every source and none that is lost.
    std::vector<Probe> sample(Count size);

    /// From now on, gives `sink` the hits of about `particles` particles: the first of each source.
    void logHits(Count particles, HitSink sink);

    /// Works out a birth again. With no `life`, it is the particle's first.
    Birth birthOf(Count id, std::optional<Life> life = {}) const;
    const Population& sourceOf(Count id) const;

    Counters counters();

    /// The scene's own, which the steps fill: in hits, or in steps. They start again with each epoch. Null if it has no
    /// tally and no condition to stop on.
    TallySet* tallies() const { return tallies_.get(); }

    /// Null if there are no walls. They start again when the walls change and, if a flow respawns, with each epoch.
    const WallLoads* loads() const { return loads_.get(); }

    TallySet makeTallies(std::shared_ptr<const TallyProgram> program);

    /// Empties such tallies, and enters each live particle once, as it is now. With `shades`, it sums nothing, but
    /// writes there a byte for each particle: the first tally's weight.
    void takeSnapshot(TallySet& tallies, Buffer* shades = nullptr);

    /// Saves or restores all that the steps so far have changed. There may be another number of ranks by then.
    void transfer(Archive& archive);

    /// Lost for good: a particle that has respawned is not.
    Count lost();

    /// Lost, or stopped for good.
    Count ended();

    /// Whether that is true of all, by the present step.
    bool allEnded();

    /// Those whose source has yet to emit them.
    Count waiting();

    /// Steps really taken by live particles.
    double pushes();

    /// The most particles that would fit if the present ones were freed.
    Count capacity(bool float64) const { return capacityFor(setup_.columns(float64)); }

    std::vector<std::string> warnings();

    const Scene& scene() const { return setup_.scene; }
    const Model& model() const { return setup_.model; }
    const Program& program() const { return *setup_.programs.field; }
    const StepPrograms& programs() const { return setup_.programs; }
    /// A stand-in rounds differently, so it is for a live view. While one runs, setLaunch() looks for the real kernel.
    void setKernelWait(KernelWait wait) { kernelWait_ = wait; }
    KernelSpec kernelSpec() const { return setup_.kernel(); }
    const Plan& plan() const { return setup_.plan; }
    const Weights& weights() const { return weights_; }
    const Communicator& ranks() const { return *launch_.ranks; }
    Purpose purpose() const { return purpose_; }
    bool float64() const { return setup_.float64; }
    const LaunchSettings& launch() const { return launch_; }
    const KernelInfo& kernel() const { return kernel_; }
    Backend& backend() { return *opened_.backend; }
    const std::string& whyNotCuda() const { return opened_.whyNotCuda; }
    const ParticleStore& store() const { return store_; }
    Count step() const { return step_; }
    double time() const { return originTime_ + (double(step_ - originStep_) - shortfall_) * plan().dt; }

    /// The step since which the forces and dt have been what they are now.
    Count steadySince() const { return originStep_; }

    /// Simulated time a second.
    double playbackSpeed() const { return model().view.speed.value_or(plan().playbackSpeed); }

    /// How many times the particles have been launched afresh.
    int generation() const { return generation_; }

    /// How many times the particles or the forces on them have changed.
    int epoch() const { return epoch_; }

    /// Whether walls, the edges of maps or `run.stop` can take particles.
    bool canLose() const { return !model().walls.empty() || program().code().hasEdge() || model().stop != Graph::zero; }

    /// The rough cost of one push, or of one step of a guiding centre, in multiply-adds.
    int stepCost() const { return setup_.stepCost(); }

    /// The setting, or fewer if a formula is so long that one particle would hold up a launch.
    int stepsPerLaunch() const;

    /// Particles with their own steps may take few in a launch, so theirs grow longer as a run does.
    int stepsToLaunchEnd() const;

private:
    struct Setup {
        Scene scene;
        Model model;
        StepPrograms programs;
        std::shared_ptr<const Births> births;
        std::vector<Probe> birthSample;
        std::vector<std::string> birthCautions;
        Plan plan;
        bool float64 = false;
        std::shared_ptr<const TallyProgram> observer;
        std::shared_ptr<SpaceCharge> spaceCharge;

        std::optional<Plan> keptPlan;  ///< if set, it serves in place of a new one

        void setPlan(const PlanRequest& request);
        KernelSpec kernel() const;
        int stepCost() const;
        ColumnChoice columns(bool inFloat64) const;
    };

    /// Some steps, or else one part of one.
    struct Stretch {
        Count firstStep;
        int steps;
        Interval part{0, 1};
        StandingImage* image = nullptr;  ///< to draw
        double toOutput = 0;             ///< from its end, in steps
    };

    using PartDone = std::function<void(ParticleRange)>;

    static Setup compile(const Scene& scene, Model built);
    void launchAfresh(Setup next);
    void continueWith(Setup next, std::vector<Probe> probes);
    void adopt(Setup next);
    void allocateAndCreate();
    Count capacityFor(const ColumnChoice& columns) const;
    void transferColumn(Archive& archive, const ParticleColumn& column);
    bool isSparse(int steps);
    std::shared_ptr<StandingImage> blankStandingImage();
    void giveBirth(const Population& source, ParticleRange range, bool again);
    std::vector<Launcher> launchersFor(double dt) const;
    void restoreBirthTimes();
    void setPlan(Setup& next, const PlanRequest& request);
    Cloud cloudNow();

    /// Returns for how much of a step that field may serve.
    double solveSpaceCharge(double time, double mostSteps);
    void pushCoupled(const Stretch& stretch, Pacer& pacer, const PartDone& report);
    void pushAll(const Stretch& stretch, Pacer& pacer, const PartDone& report);
    void pushSource(const Population& source, PushLaunch launch, Pacer& pacer, const PartDone& report);
    void pushCentresInPasses(const Population& source, PushLaunch launch, Pacer& pacer, const PartDone& report);
    void runPass(PushLaunch launch, double cost, Pacer& pacer, const PartDone& report);
    void pushInPasses(const Population& source, PushLaunch launch, Pacer& pacer, const PartDone& report);

    Purpose purpose_;
    LaunchSettings launch_;
    BufferFactory factory_;
    OpenedBackend opened_;
    ParticleStore store_;  // after the back end, which must outlive it
    Setup setup_;
    KernelInfo kernel_;
    KernelWait kernelWait_ = KernelWait::Always;
    std::vector<Launcher> launchers_;  ///< for each source
    std::vector<SourceSpec> specs_;    ///< the model's, with their emission in steps
    Weights weights_;
    std::unique_ptr<TallySet> tallies_;
    std::unique_ptr<WallLoads> loads_;
    Count startingLate_ = 0;
    Counters passed_{};               ///< as the last pass left them
    std::vector<double> stepsInADt_;  ///< for each source, the mean of its last launch
    std::weak_ptr<StandingImage> standingImage_;
    HitSink hitSink_;
    Count logged_ = 0;
    double hitsPerPush_ = 1.0 / 32;  ///< the most of late
    Count droppedHits_ = 0;
    Extremes seen_;
    Count step_ = 0;
    Count ownSteps_ = 0;    ///< of those, the ones in which particles kept their own times
    Count originStep_ = 0;  ///< where dt last changed; time is never summed step by step
    double originTime_ = 0;
    double shortfall_ = 0;  ///< of the last step that was taken; any further one makes up for it first
    int generation_ = 0;
    int epoch_ = 0;
};

}  // namespace larmor
