#include "script/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "diagnostics/tally_ranges.h"
#include "support/text.h"

namespace larmor {
namespace {

double rowsOf(const OutputChoice& choice, const Model& model) {
    double rows = 0;
    for (const IdSeries& ids : choice.subset.among(model.particles())) rows += double(ids.count);
    return choice.onlyLost ? 0 : rows;
}

/// The sink must not outlive what it writes to.
class HitLogging {
public:
    explicit HitLogging(Simulation& simulation) : simulation_(simulation) {}
    HitLogging(const HitLogging&) = delete;
    HitLogging& operator=(const HitLogging&) = delete;
    ~HitLogging() { simulation_.logHits(0, {}); }

private:
    Simulation& simulation_;
};

}  // namespace

LaunchSettings launchFor(const std::string& backend, int device, int threads) {
    constexpr int mostThreads = 4096;
    const auto named =
        std::ranges::find_if(backendNames, [&](const std::string& name) { return equalIgnoringCase(name, backend); });
    if (named == backendNames.end())
        throw InputError({"backend"}, fmt::format("expected {}, not '{}'", listAlternatives(backendNames), backend));
    if (device < 0 || threads < 0) throw InputError("the device and the threads cannot be negative");
    if (threads > mostThreads) throw InputError({"threads"}, fmt::format("this is past the limit of {}", mostThreads));
    return {BackendChoice(named - backendNames.begin()), device, {.threads = threads}};
}

Session::Session(const EditedScene& scene, const LaunchSettings& launch)
    : scene_(scene), simulation_(scene.scene(), launch, Purpose::Numbers) {}

Simulation& Session::simulation() {
    if (interrupted_)
        throw Error(
            "the last steps were interrupted, which left the particles at different times; restart the simulation");
    return simulation_;
}

void Session::restart(const EditedScene& scene) {
    simulation_.restart(scene.scene());
    scene_ = scene;
    interrupted_ = false;
}

void Session::update(const EditedScene& scene) {
    // Before any step, the plan is then that of a new run.
    if (simulation().step() == 0) return restart(scene);
    simulation_.update(scene.scene());
    scene_ = scene;
}

void Session::prepareTallies(const Progress& progress) {
    if (talliedEpoch_ == simulation().epoch()) return;
    chooseTallyRanges(simulation_, [&] {
        if (progress) progress(0);
    });
    talliedEpoch_ = simulation_.epoch();
}

void Session::advance(Count steps, const Progress& progress) {
    if (steps < 0 || steps > stepLimit - simulation().step())
        throw InputError("steps must be 0 or more, and within the limit of " + withSeparators(stepLimit));
    prepareTallies(progress);
    interrupted_ = true;
    simulation_.advance(steps, [&](double done) {
        if (progress) progress(done / double(steps));
    });
    interrupted_ = false;
}

Kept Session::run(const Keeping& keeping, const Progress& progress, const std::function<void(Run&)>& finished) {
    const RunOptions& options = keeping.options;
    const bool details = options.choice.details;
    const double rows = rowsOf(options.choice, simulation().model());
    Kept kept;
    // Before any step, so that a lack of memory costs no time.
    ParticleOutput end(
        simulation_, options.choice,
        std::make_unique<ColumnWriter>(kept.particles, simulation_, RowValues(simulation_, details), rows));
    ColumnWriter hits(kept.hits, simulation_, {simulation_, details, true}, 0);
    RunListener listener{.plots = keeping.plots};
    if (keeping.hits)
        listener.hits = [&](std::span<const Hit> some) { hits.add(tableRowsOf(some, simulation_.model())); };
    if (options.every) {
        const Count snapshots = std::max<Count>(simulation_.plan().steps - simulation_.step(), 0) / *options.every + 2;
        listener.snapshots = std::make_unique<ColumnWriter>(kept.orbits, simulation_, RowValues(simulation_, details),
                                                            rows * double(snapshots));
    }
    prepareTallies(progress);
    {
        const HitLogging logging(simulation_);
        Run run(simulation_, options, std::move(listener));
        interrupted_ = true;
        run.runToEnd(progress);
        interrupted_ = false;
        for (const std::string& plot : keeping.plots ? plotNamesOf(simulation_.scene()) : std::vector<std::string>()) {
            if (std::ranges::count(plotNames, plot) > 0 || beamPlotNamed(plot, simulation_.scene()))
                kept.plots.emplace_back(plot, run.tableOf(plot));
        }
        for (const scene::Tally& tally : simulation_.scene().tallies)
            kept.tallies.emplace_back(tally.name.text, run.tableOf(tally.name.text));
        for (std::size_t wall = 0; wall < simulation_.model().walls.size(); ++wall) {
            if (WallLoad load = simulation_.loads()->read(wall); load.faces.mesh)
                kept.loads.emplace_back(labelOf(simulation_.scene().walls[wall], wall), std::move(load));
        }
        finished(run);
    }
    end.writeSnapshot([&](double /*share*/) { progress(1); });
    return kept;
}

Columns Session::particles(const OutputChoice& choice, const Progress& progress) {
    Columns columns;
    auto writer = std::make_unique<ColumnWriter>(columns, simulation(), RowValues(simulation_, choice.details),
                                                 rowsOf(choice, simulation_.model()));
    ParticleOutput(simulation_, choice, std::move(writer)).writeSnapshot(progress ? progress : [](double /*share*/) {});
    return columns;
}

LiveColumn Session::column(const std::string& name) {
    static const std::vector<std::string> offered{"x", "y", "z", "ux", "uy", "uz", "status"};
    if (std::ranges::count(offered, name) == 0)
        throw InputError(fmt::format("there is no live column '{}'; expected {}", name, listAlternatives(offered)));
    const ParticleStore& store = simulation().store();
    const ParticleColumn& own = *store.layout.find(name);
    return {{store.buffer, store.memory().data() + own.offset},
            store.layout.count(),
            own.type,
            simulation_.backend().isCuda() ? std::optional(simulation_.launch().device) : std::nullopt};
}

}  // namespace larmor
