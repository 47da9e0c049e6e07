#include "diagnostics/diagnostics.h"
#include "diagnostics/tally_ranges.h"

#include <fmt/format.h>

#include <algorithm>

namespace larmor {
namespace {

constexpr std::size_t historyRows = 2000;

/// The parts into which a step must be cut, if no particle is to go far through a periodic box in one.
Count partsOfAStep(const Simulation& whole, const model::Wall& box) {
    const double way = std::min(whole.plan().expected.speed, whole.model().lightSpeed) * std::abs(whole.plan().dt);
    return Count(std::clamp(std::ceil(way / (0.5 * std::min({box.half.x, box.half.y, box.half.z}))), 1.0, 1e6));
}

/// With only the rates, and only as many particles as are watched.
Scene sceneForRates(const Simulation& whole, Count parts) {
    Scene scene = whole.scene();
    for (const Population& source : whole.model().sources)
        scene.sources[source.spec.index].count = {
            std::to_string(sampleOf(whole.model(), source, WatchList::size).count)};
    std::erase_if(scene.measures, [](const Measure& measure) { return measure.statistic != Statistic::Rate; });
    scene.tallies.clear();
    scene.diagnostics = {};
    const double dt = whole.plan().dt / double(parts);
    scene.run.trial = {dt};
    if (parts > 1 && scene.run.hasSetDt()) scene.run.dt = {fmt::format("{}", dt)};
    if (!whole.model().duration) scene.run.steps = {std::to_string(whole.plan().steps * parts)};
    scene.run.precision = whole.float64() ? Precision::Float64 : Precision::Float32;
    return scene;
}

}  // namespace

Diagnostics::Diagnostics(Simulation& simulation, HitSink allHits)
    : simulation_(simulation), allHits_(std::move(allHits)) {
    follow(false);
}

Diagnostics::~Diagnostics() {
    simulation_.logHits(0, {});
}

void Diagnostics::follow(bool plots) {
    const Scene& scene = simulation_.scene();
    const bool relaunched = std::exchange(generation_, simulation_.generation()) != simulation_.generation();
    const bool otherFields = std::exchange(epoch_, simulation_.epoch()) != simulation_.epoch();
    const DiagnosticsSettings last = std::exchange(settings_, scene.diagnostics);
    if (relaunched) {
        history_.clear();
        census_ = {};
        thinning_ = 1;
        samples_ = 0;
    }
    std::vector<Observable> more;
    for (const std::string& plot : settings_.plots) {
        if (const auto what = histogramNamed(plot, scene)) more.push_back(*what);
    }
    if (std::exchange(moreHistograms_, more) != more || otherFields || last.phaseSpace != settings_.phaseSpace)
        censusTaker_.reset();
    if (otherFields) {
        talliedSince_.assign(scene.tallies.size(), simulation_.time());
        if (simulation_.purpose() == Purpose::Pictures) chooseTallyRanges(simulation_);
        observatory_.emplace(simulation_.model(), simulation_.plan());
        watchList_.emplace(simulation_, *observatory_);
    }
    if (std::exchange(measures_, scene.measures) != scene.measures || otherFields) {
        gauges_.clear();
        for (std::size_t i = 0; i < measures_.size(); ++i) gauges_.emplace_back(simulation_, *observatory_, i);
    }
    if (otherFields || last.section != settings_.section || last.sectionWall != settings_.sectionWall) section_.clear();
    if (relaunched) beamLine_.reset();
    if (otherFields || last.sectionWall != settings_.sectionWall) flightTimes_.reset();
    for (const std::string& name : plotNamesOf(scene)) {
        const std::optional<BeamPlot> plot = beamPlotNamed(name, scene);
        if (plot == BeamPlot::TimeOfFlight && !flightTimes_) flightTimes_.emplace();
        if (plot && plot != BeamPlot::TimeOfFlight && !beamLine_) beamLine_.emplace(simulation_);
    }
    plots_ = plots;
    Count hitsWanted = plots_ ? settings_.tracked : 0;
    for (const Gauge& gauge : gauges_) hitsWanted = std::max(hitsWanted, gauge.particlesAtWall());
    simulation_.logHits(allHits_ ? simulation_.model().particles() : hitsWanted,
                        hitsWanted > 0 || allHits_ ? std::bind_front(&Diagnostics::seeHits, this) : HitSink());
}

void Diagnostics::seeHits(std::span<const Hit> hits) {
    if (allHits_) allHits_(hits);
    const std::optional<std::size_t> wall = plots_ ? sectionWallOf(simulation_.scene()) : std::nullopt;
    for (const Hit& hit : hits) {
        const Population& source = simulation_.sourceOf(hit.id);
        for (Gauge& gauge : gauges_) {
            if (gauge.wants(hit)) gauge.seeHit(watchList_->sight(hit.id, hit.life, hit.state, hit.time));
        }
        if (std::size_t(hit.wall) != wall || !sampleOf(simulation_.model(), source, settings_.tracked).contains(hit.id))
            continue;
        if (flightTimes_)
            flightTimes_->add(hit.time - (source.respawn ? hit.life.start : 0), source.spec.index,
                              source.weightOf(hit.id));
        const Observation seen = observatory_->observe(source, hit.state, hit.time);
        const auto shownOf = [&](Observable what) { return observatory_->toShown(what) * seen[what]; };
        section_.push_back({shownOf(settings_.section[0]), shownOf(settings_.section[1]), double(hit.id), hit.time});
        if (section_.size() > sectionPointLimit) section_.pop_front();
    }
}

void Diagnostics::sample() {
    if (epoch_ != simulation_.epoch()) follow(plots_);  // a review may have chosen another dt
    // Losses cost nothing to note, and a plot of them that is added later then starts from the launch.
    if (!plots_ && simulation_.purpose() == Purpose::Pictures) {
        Moment moment{.drifts = {NAN, NAN, NAN}};
        moment.means.fill(NAN);
        addToHistory(moment);
    }
    if (!plots_ && gauges_.empty()) return;
    const std::vector<Sighting>& alive = watchList_->look();
    for (Gauge& gauge : gauges_) {
        if (gauge.tallyEveryParticle()) continue;
        gauge.beginLook(false);
        gauge.see(alive);
    }
    if (!plots_) return;

    for (std::size_t i = 0; i < talliedSince_.size() && simulation_.purpose() == Purpose::Pictures; ++i) {
        if (refitTally(*simulation_.tallies(), i)) talliedSince_[i] = simulation_.time();
    }
    if (beamLine_) beamLine_->look();
    if (!censusTaker_) censusTaker_.emplace(simulation_, *observatory_, settings_.phaseSpace, moreHistograms_);
    censusTaker_->update(census_);
    addToHistory({.means = census_.means, .drifts = watchList_->drifts()});
}

void Diagnostics::addToHistory(Moment moment) {
    const Counters counters = simulation_.counters();
    const Weights& weights = simulation_.weights();
    moment.time = simulation_.time();
    moment.lost = weights.weightOf(counters.losses.particles, counters.losses.weight);
    for (std::size_t i = 0; i < simulation_.model().walls.size(); ++i)
        moment.hits.push_back(weights.weightOf(counters.hits[i], counters.hitWeights[i]));
    const bool sameMoment = !history_.empty() && history_.back().time == simulation_.time();
    if (sameMoment || (samples_++ % thinning_ != 0 && history_.size() > 1)) history_.pop_back();
    history_.push_back(std::move(moment));
    if (history_.size() <= historyRows) return;
    for (std::size_t i = 1; 2 * i < history_.size(); ++i) history_[i] = history_[2 * i];
    history_.resize((history_.size() + 1) / 2);
    thinning_ *= 2;
}

void Diagnostics::measureEveryParticle(const std::function<void()>& meanwhile) {
    constexpr Count part = 1 << 14;
    const Count particles = simulation_.model().particles();
    if (particles > measuredParticleLimit || std::ranges::none_of(gauges_, &Gauge::needsEveryParticle)) return;
    for (Gauge& gauge : gauges_) {
        if (gauge.needsEveryParticle()) gauge.beginLook(true);
    }
    for (Count first = 0; first < particles; first += part) {
        meanwhile();
        const std::vector<Sighting> alive = watchList_->aliveAmong({first, std::min(part, particles - first)});
        for (Gauge& gauge : gauges_) {
            if (gauge.needsEveryParticle()) gauge.see(alive);
        }
    }
}

bool Diagnostics::hasRates() const {
    return std::ranges::any_of(gauges_, &Gauge::isRate);
}

void Diagnostics::measureRatesApart(Count period, const std::function<void()>& meanwhile) {
    if (!hasRates()) return;
    LaunchSettings launch = simulation_.launch();
    launch.ranks = &alone;
    const auto wrapping = std::ranges::find_if(gauges_, &Gauge::box);
    const Count parts = wrapping != gauges_.end() ? partsOfAStep(simulation_, *wrapping->box()) : 1;
    Simulation few(sceneForRates(simulation_, parts), launch, Purpose::Numbers);
    Diagnostics apart(few);
    const Count steps = few.plan().steps;
    // A whole turn between two looks would go unseen, so they start close together, and part only as far as is safe.
    Count own =
        std::ranges::any_of(apart.gauges_, [](const Gauge& gauge) { return gauge.stride().has_value(); }) ? 1 : period;
    for (apart.sample(); few.step() < steps && !few.allEnded();) {
        few.advance(std::min(own, steps - few.step()), [&](double /*steps*/) { meanwhile(); });
        apart.sample();
        double stride = 0;
        for (const Gauge& gauge : apart.gauges_) stride = std::max(stride, gauge.stride().value_or(0));
        own = std::clamp<Count>(stride > 0.15 ? own / 2 : stride < 0.06 ? 2 * own : own, 1, period * parts);
    }
    for (auto next = apart.gauges_.begin(); Gauge& gauge : gauges_) {
        if (gauge.isRate()) gauge.takeOver(*next++);
    }
}

void Diagnostics::transfer(Archive& archive) {
    watchList_->transfer(archive);
    if (beamLine_) beamLine_->transfer(archive);
    if (flightTimes_) flightTimes_->transfer(archive);
    auto &energies = census_.ranges[Census::Energies], &pitches = census_.ranges[Census::Pitches],
         &phaseSpace = census_.ranges[Census::PhaseSpace];
    for (const auto& [name, range] : std::map<std::string, Interval*>{{"energy", energies.data()},
                                                                      {"pitch", pitches.data()},
                                                                      {"across", phaseSpace.data()},
                                                                      {"up", &phaseSpace[1]}}) {
        archive("ranges/" + name + "/low", range->low);
        archive("ranges/" + name + "/high", range->high);
    }
    const auto describeMoment = [](Moment& moment, const auto& member) {
        member("time", moment.time);
        for (std::size_t i = 0; i < invariants.size(); ++i)
            member("mean/" + infoOf(invariants[i]).name, moment.means[i]);
        member("drift/energy", moment.drifts.energy);
        member("drift/mu", moment.drifts.magneticMoment);
        member("drift/momentum", moment.drifts.canonicalMomentum);
        member("lost", moment.lost);
        member("hits", moment.hits);
    };
    archive.table("history", history_, describeMoment, {.hits = std::vector<double>(simulation_.model().walls.size())});
    archive("history/thinning", thinning_);
    archive("history/samples", samples_);
    archive.expect(thinning_ >= 1 && thinning_ < 1 << 30 && samples_ >= 0 && samples_ <= stepLimit);
    archive.table("section", section_, [](SectionPoint& point, const auto& member) {
        member("across", point.across);
        member("up", point.up);
        member("id", point.id);
        member("time", point.time);
    });
    for (std::size_t i = 0; i < gauges_.size(); ++i) gauges_[i].transfer(archive, "measures/" + std::to_string(i));
}

std::vector<Reading> Diagnostics::readings() const {
    std::vector<Reading> all(gauges_.size());
    std::ranges::transform(gauges_, all.begin(), &Gauge::reading);
    return all;
}

}  // namespace larmor
