#include <fmt/format.h>
#include <hwy/targets.h>

#include <numeric>
#include <random>

#include "lab/cpu_loops.h"
#include "lab/reference_orbits.h"
#include "lab/studies.h"
#include "lab/studies/boris_problem.h"
#include "lab/studies/scene_cases.h"
#include "lab/studies/scene_files.h"
#include "scene/reader.h"
#include "simulation/field_sampler.h"
#include "simulation/splatter.h"

namespace larmor::lab {
namespace {

/// Keeps the whole process from AVX-512 while it lives.
struct NarrowVectors {
    NarrowVectors() { hwy::DisableTargets(HWY_AVX2 - 1); }
    NarrowVectors(const NarrowVectors&) = delete;
    NarrowVectors& operator=(const NarrowVectors&) = delete;
    ~NarrowVectors() { hwy::DisableTargets(0); }
};

/// A 1920×1080 density image of the dipole's ring from above, coloured by energy.
class RingImage {
public:
    explicit RingImage(Simulation& simulation)
        : simulation_(simulation),
          cells_(simulation.backend().allocate(sizeof(DensityCell) * width * height)),
          splatter_(simulation) {
        constexpr double reach = 4e7;  // metres, from the middle to the top
        constexpr float scale = height / 2.0F;
        const Projection view{{},   1 / reach,    {scale, 0, 0}, {0, scale, 0}, {0, 0, -1},
                              0.3F, width / 2.0F, scale,         width,         height};
        const auto mass = float(simulation.model().sources[0].mass / simulation.model().energyUnit());
        specs_.push_back({view, {ColorBy::Energy, true, 0, 0.05F, mass}, 1});
    }

    void draw() { splatter_.draw(specs_, *cells_); }

    /// Whether it counts every particle once, and shows the first where that is.
    bool isWhole() {
        std::vector<DensityCell> cells(std::size_t(width) * height);
        cells_->copyOut(cells.data(), 0, cells.size() * sizeof(DensityCell));
        const Count shown = std::transform_reduce(cells.begin(), cells.end(), Count(0), std::plus(),
                                                  [](DensityCell cell) { return Count(unsigned(cell)); });
        ParticleRecord first{};
        simulation_.read(0, {&first, 1});
        const Projection& view = specs_[0].projection;
        return shown == simulation_.model().particles() && cells.at(view.cellOf(view.spotOf(first.state.x))) != 0;
    }

private:
    static constexpr int width = 1920, height = 1080;

    Simulation& simulation_;
    std::unique_ptr<Buffer> cells_;
    Splatter splatter_;
    std::vector<SplatSpec> specs_;
};

/// A term that no cache of compiled kernels is likely to have met.
std::string unseenTerm() {
    std::random_device random;
    const auto power = [&] { return 1 + random() % 8; };
    return fmt::format(" + 1 µT * (x/R/5)^{} * (y/R/5)^{} * (z/R)^{} / (1 + (x/R/5)^2)^{}", power(), power(), power(),
                       power());
}

/// One row's scene, running.
class SceneRun {
public:
    SceneRun(const Workbench& bench, const SceneCase& chosen, Row& row) : chosen_(chosen), row_(row) {
        if (chosen.narrow) narrow_.emplace();
        std::vector<std::string> overrides = files_.writeFor(chosen, row.size);
        overrides.emplace_back("run.precision=float32");
        overrides.insert(overrides.end(), chosen.overrides.begin(), chosen.overrides.end());
        scene_ = withParticles(readScene(chosen.text(), files_.pathOf(chosen), overrides), row.size);
        LaunchSettings launch{row.cuda ? BackendChoice::Cuda : BackendChoice::Cpu, bench.device};
        launch.shape.threads = chosen.runs == Runs::AllCores ? bench.cores.threads() : 1;
        launch.stepsPerLaunch = int(std::max<Count>(row.steps, launch.stepsPerLaunch));
        simulation_ = std::make_unique<Simulation>(scene_, launch, Purpose::Numbers);
        if (simulation_->plan().choosesSteps) {
            // A row times the step itself, and is checked against as many steps of the reference.
            scene_.run.dt = {fmt::format("{}", simulation_->plan().dt)};
            simulation_->restart(scene_);
        }
        describeLaunch(*simulation_, row);
        row.footprint = (row.float64 ? 49.0 : 25.0) * double(row.size);
        setPushes(double(row.size) * double(row.steps));
        row.skipped = whyTooLong(row.operations / simulation_->backend().operationsPerSecond(row.float64));
    }

    Job job() {
        Job job{.reset = [this] { restart(); },
                .check =
                    [this] {
                        if (simulation_->model().spaceCharge)
                            return matchesGaussianBunch(*simulation_, row_.steps)
                                       ? ""
                                       : "the bunch's field differs from Gauss's law";
                        if (!matchesReference(*simulation_, (chosen_.settles ? 2 : 1) * row_.steps))
                            return "an orbit differs from the reference";
                        return !image_ || image_->isWhole() ? "" : "the picture does not count each particle once";
                    }};
        if (chosen_.timed == Timed::UniformByHand || chosen_.timed == Timed::DipoleByHand) {
            job.loop = loopByHand();
            job.items = row_.size;
            job.unit = 128;
        } else {
            job.sample = std::bind_front(&SceneRun::secondsOf, this);
        }
        return job;
    }

private:
    void setPushes(double pushes) {
        if (chosen_.timed == Timed::Edit) return;             // its time is the compiler's
        row_.bytes = 2 * row_.footprint - double(row_.size);  // the status is only read
        row_.pushes = pushes;
        row_.operations = chosen_.operations * pushes;
    }

    void restart() {
        if (std::exchange(used_, false)) simulation_->restart(scene_);
        if (chosen_.settles) simulation_->advance(row_.steps);
        if (chosen_.timed != Timed::Frame && chosen_.timed != Timed::Edit) return;
        // As in a window whose camera has come to rest.
        image_.emplace(*simulation_).draw();
        image_->draw();
    }

    double secondsOf(int runs, const std::function<void()>& poll) {
        const auto advance = [&](int times) { simulation_->advance(times * row_.steps, [&](double) { poll(); }); };
        const auto timed = std::bind_front(&Backend::secondsOf, &simulation_->backend());
        if (!simulation_->canLose() && !image_) {
            used_ = true;
            return timed([&] { advance(runs); });
        }
        double seconds = 0;
        for (int run = 0; run < runs; ++run) {
            // Each run must lose as many as the first.
            if (used_ && simulation_->canLose()) restart();
            used_ = true;
            const double before = simulation_->pushes();
            seconds += timed([&] {
                if (chosen_.timed == Timed::Edit) edit();
                advance(1);
                if (image_) image_->draw();
            });
            setPushes(simulation_->pushes() - before);
        }
        return seconds;
    }

    void edit() {
        Scene edited = scene_;
        edited.fields[0].magnetic[2].text += unseenTerm();
        simulation_->update(edited);
    }

    Loop loopByHand() {
        const Population& source = simulation_->model().sources[0];
        const double step = simulation_->plan().dt;
        const double kick = source.charge / source.mass * step / 2;
        FieldSampler field(simulation_->model());
        constexpr double radius = 6371e3;
        const FieldValue equator = field.at({radius, 0, 0}, 0);
        const DipoleProblem dipole{float(radius), float(kick * equator.magnetic.z), float(step), int(row_.steps)};
        // Shears that serve a long launch serve any in this scene, whose drift is no faster than its particles.
        auto shears = Shears<float>::in({kick * equator.electric, kick * equator.magnetic}, 1000);
        shears.steps = int(row_.steps);
        return [=, this](Count first, Count last) {
            used_ = true;
            simulation_->store().visit([&]<class Real>(const ParticleArrays<Real>& arrays) {
                if constexpr (std::is_same_v<Real, float>) {
                    chosen_.timed == Timed::DipoleByHand ? SimdLoops::dipole(arrays, dipole, first, last)
                                                         : SimdLoops::uniform(arrays, shears, float(step), first, last);
                }
            });
        };
    }

    const SceneCase& chosen_;
    Row& row_;
    std::optional<NarrowVectors> narrow_;
    SceneFiles files_;
    Scene scene_;
    std::unique_ptr<Simulation> simulation_;
    std::optional<RingImage> image_;
    bool used_ = false;
};

class Scenes final : public Problem {
public:
    Scenes(const Workbench& bench, const Row& /*row*/) : bench_(bench) {}

    Job job(const Variant& variant, Row& row) override {
        run_.reset();
        if (row.size == 0) row.skipped = "a scene needs at least one particle";
        if (variant.name == "bunch" && row.size < 1000)
            row.skipped = "under 1,000 particles have no smooth field to check";
        if (!row.skipped.empty()) return {};
        const SceneCase& chosen = sceneCaseNamed(variant.name);
        if (chosen.timed != Timed::NaiveLoop) return run_.emplace(bench_, chosen, row).job();
        row.pushes = double(row.size) * double(row.steps);
        row.operations = chosen.operations * row.pushes;
        naive_ = makeBorisProblem(bench_, row);
        return naive_->job(*borisStudy().variant("cpu-naive"), row);
    }

private:
    const Workbench& bench_;
    std::optional<SceneRun> run_;
    std::unique_ptr<Problem> naive_;
};

}  // namespace

void describeLaunch(const Simulation& simulation, Row& row) {
    if (row.cuda) row.launch = launchCovering(row.size, simulation.launch().shape.blockSize);
    row.registers = simulation.kernel().registers;
    row.occupancy = simulation.kernel().occupancy;
    row.float64 = simulation.float64();
}

std::unique_ptr<Problem> makeScenesProblem(const Workbench& bench, const Row& row) {
    return makeProblem<Scenes>(bench, row);
}

}  // namespace larmor::lab
