#include "diagnostics/beam_line.h"

#include <fmt/format.h>

#include <algorithm>

#include "simulation/id_series.h"
#include "simulation/quantile.h"
#include "support/text.h"

namespace larmor {
namespace {

/// The centre and the full width at half maximum of the highest peak, from a histogram that suits their number.
std::pair<double, double> peakOf(std::span<const FlightTimes::Arrival> arrivals) {
    using Arrival = FlightTimes::Arrival;
    double total = 0, squares = 0;
    for (const auto& arrival : arrivals) {
        total += arrival.weight;
        squares += arrival.weight * arrival.weight;
    }
    const auto share = [&](double part) { return weightedQuantile(arrivals, part, &Arrival::time, &Arrival::weight); };
    const double middle = share(0.5),
                 width = total > 0 ? 2.5 * (share(0.75) - share(0.25)) / std::cbrt(total * total / squares) : 0;
    if (width == 0) return {middle, 0};
    constexpr int bins = 400;
    std::array<double, bins> counts{};
    for (const auto& [time, source, weight] : arrivals) {
        // Each is shared between two bins, which smooths the top.
        const double at = (time - middle) / width + bins / 2.0;
        if (at < 1 || at >= bins - 2) continue;
        counts[int(at)] += weight * (1 - (at - int(at)));
        counts[int(at) + 1] += weight * (at - int(at));
    }
    const int top = int(std::ranges::max_element(counts) - counts.begin());
    const auto edgeToward = [&](int way) {
        int bin = top;
        while (counts[bin + way] > counts[top] / 2) bin += way;
        return bin + way * (counts[bin] - counts[top] / 2) / (counts[bin] - counts[bin + way]);
    };
    return {middle, (edgeToward(1) - edgeToward(-1)) * width};
}

}  // namespace

BeamLine::BeamLine(Simulation& simulation)
    : simulation_(simulation), sliced_(std::ranges::any_of(simulation.model().sources, [](const Population& source) {
          return source.respawn || (source.emissionTime > 0 && source.bunch == 0);
      })) {
    Vec3d mean{};
    for (const Population& source : simulation.model().sources) {
        const IdSeries ids = sampleOf(simulation.model(), source, 64);
        for (Count i = 0; i < ids.count; ++i) mean = mean + simulation.birthOf(ids[i]).state.u;
    }
    axis_ = std::ranges::max({2, 0, 1}, {}, [&](int i) { return std::abs(channelOf(mean, i)); });
    sense_ = channelOf(mean, axis_) < 0 ? -1 : 1;
}

std::vector<BeamLine::Member> BeamLine::members(std::vector<Reach>& reaches) {
    const Model& model = simulation_.model();
    const auto turned = [&](const Vec3d& v) {
        return Vec3d{channelOf(v, (axis_ + 1) % 3), channelOf(v, (axis_ + 2) % 3), channelOf(v, axis_)};
    };
    std::vector<Member> all;
    for (const Population& source : model.sources) {
        const IdSeries ids = sampleOf(model, source, sliced_ ? 50'000 : 10'000);
        std::vector<ParticleRecord> records(ids.count);
        if (!records.empty())
            simulation_.read(ids.first, records, source.file ? ids.stride : source.spec.range.count / ids.count);
        for (Count i = 0; i < ids.count; ++i) {
            const auto& [x, u] = records[i].state;
            if (records[i].status != Status::Waiting)
                reaches.push_back({sense_ * channelOf(x, axis_), source.weightOf(ids[i]), hasEnded(records[i].status),
                                   sense_ * channelOf(u, axis_) < 0});
            if (records[i].status == Status::Alive && channelOf(u, axis_) != 0)
                all.push_back({{turned(x), turned(velocity(u, model.inverseC2()))}, source.weightOf(ids[i])});
        }
    }
    return all;
}

/// Each is first taken straight on to that distance.
BeamLine::Station BeamLine::stationOf(std::span<const Member> members, double distance) {
    Station station{distance};
    for (const Member& member : members) station.flow += member.weight;
    for (int plane = 0; plane < 2; ++plane) {
        const auto meanOf = [&](const auto& function) {
            double sum = 0;
            for (const auto& [p, weight] : members) {
                const double slope = channelOf(p.u, plane) / p.u.z;
                sum += weight * function(channelOf(p.x, plane) + slope * (distance - p.x.z), slope);
            }
            return sum / station.flow;
        };
        const double middle = meanOf([](double x, double /*slope*/) { return x; }),
                     tilt = meanOf([](double /*x*/, double slope) { return slope; });
        const double xx = meanOf([&](double x, double /*slope*/) { return (x - middle) * (x - middle); });
        const double xs = meanOf([&](double x, double slope) { return (x - middle) * (slope - tilt); });
        const double ss = meanOf([&](double /*x*/, double slope) { return (slope - tilt) * (slope - tilt); });
        station.sizes[plane] = std::sqrt(xx);
        station.emittances[plane] = std::sqrt(std::max(0.0, xx * ss - xs * xs));
    }
    return station;
}

void BeamLine::slice(std::vector<Member> members) {
    // A run may end with the beam gone, so it keeps the last look at the whole.
    const bool keepsFullest = simulation_.purpose() == Purpose::Numbers && respawns();
    if (members.size() < 200 || (keepsFullest && double(members.size()) < 0.97 * fullest_)) return;
    fullest_ = std::max(fullest_, double(members.size()));
    const auto distanceOf = [](const Member& member) { return member.state.x.z; };
    std::ranges::sort(members, {}, distanceOf);
    for (Member& member : members) member.weight *= std::abs(member.state.u.z);
    const Interval extent{members.front().state.x.z, members.back().state.x.z};
    const int slices = std::clamp(int(members.size() / 500), 4, 100);
    std::vector<Station> fresh;
    auto first = members.begin();
    for (int i = 0; i < slices; ++i) {
        const auto end = std::ranges::upper_bound(members, extent.at((i + 1.0) / slices), {}, distanceOf);
        if (end - first > 1) fresh.push_back(stationOf({first, end}, extent.at((i + 0.5) / slices)));
        first = end;
    }
    if (sense_ < 0) std::ranges::reverse(fresh);
    if (respawns() || simulation_.waiting() > 0) {
        stations_ = std::move(fresh);
        return;
    }
    // A pulse has left the source. Each place keeps what it saw of the pulse's middle, since the tail is the slowest.
    const std::size_t half = members.size() / 2, reach = half / slices;
    const Station middle = stationOf(std::span(members).subspan(half - reach, 2 * reach), members[half].state.x.z);
    const auto isBehind = [&](const Station& station) { return sense_ * (station.distance - middle.distance) < 0; };
    if (stations_.empty()) stations_ = fresh;
    std::erase_if(stations_, std::not_fn(isBehind));
    stations_.push_back(middle);
    std::ranges::remove_copy_if(fresh, std::back_inserter(stations_), isBehind);
}

bool BeamLine::respawns() const {
    return std::ranges::any_of(simulation_.model().sources, &Population::respawn);
}

/// By Kaplan and Meier's product: each loss takes its share of those that have come so far.
void BeamLine::setSurvival(std::vector<Reach> reaches) {
    std::ranges::sort(reaches, {}, &Reach::distance);
    double arriving = 0, surviving = 1;
    for (const Reach& reach : reaches) arriving += reach.weight;
    auto next = reaches.begin();
    for (Station& station : stations_) {
        for (; next != reaches.end() && next->distance < sense_ * station.distance; ++next) {
            if (next->ended && arriving > 0) surviving *= std::max(1 - next->weight / arriving, 0.0);
            arriving -= next->weight;
        }
        station.flow = surviving;
    }
}

void BeamLine::look() {
    constexpr std::size_t mostStations = 2000;
    std::vector<Reach> reaches;
    std::vector<Member> all = members(reaches);
    // In a mirror, a place no longer says how far a particle has come.
    const bool turned = 10 * std::ranges::count(reaches, true, &Reach::returns) > std::ssize(reaches);
    if (sliced_) {
        slice(std::move(all));
    } else if (!all.empty() && simulation_.waiting() == 0) {
        double weight = 0, distance = 0, started = 0;
        for (const Member& member : all) {
            weight += member.weight;
            distance += member.weight * member.state.x.z;
        }
        for (const Reach& reach : reaches) started += reach.weight;
        // The mean falls back when the fastest have reached the end.
        const double advance = stations_.empty() ? 1 : sense_ * (distance / weight - stations_.back().distance);
        if (turned ? advance != 0 : advance > 0)
            stations_.emplace_back(stationOf(all, distance / weight)).flow /= started;
    }
    for (Reach& reach : reaches) reach.distance = turned && reach.returns ? HUGE_VAL : reach.distance;
    if (!respawns() && (sliced_ || !turned)) setSurvival(std::move(reaches));
    if (stations_.size() <= mostStations) return;
    for (std::size_t i = 1; 2 * i < stations_.size(); ++i) stations_[i] = stations_[2 * i];
    stations_.resize((stations_.size() + 1) / 2);
}

void BeamLine::transfer(Archive& archive) {
    archive("beam/fullest", fullest_);
    archive.table("beam/stations", stations_, [](Station& station, const auto& member) {
        member("distance", station.distance);
        member("flow", station.flow);
        for (const int plane : {0, 1}) {
            member(fmt::format("size_{}", plane), station.sizes[plane]);
            member(fmt::format("emittance_{}", plane), station.emittances[plane]);
        }
    });
}

Table BeamLine::tableOf(BeamPlot plot) const {
    const std::string metre = simulation_.model().normalized ? "" : "m", along(1, "xyz"[axis_]);
    Table table{.title = std::array{"Beam size", "Emittance", "Transmission"}[int(plot)],
                .valueLabel = std::array{"r.m.s. size", "r.m.s. emittance", "share of the beam"}[int(plot)],
                .columns = {{along, along, metre}}};
    if (plot == BeamPlot::Transmission) table.columns.push_back({"transmission", "transmission", ""});
    for (int plane = 0; plane < 2 && plot != BeamPlot::Transmission; ++plane) {
        const std::string name(1, "xyz"[(axis_ + 1 + plane) % 3]);
        table.columns.push_back({(plot == BeamPlot::Size ? "sigma_" : "emittance_") + name, "in " + name, metre});
    }
    for (const Station& station : stations_) {
        table.values.push_back(station.distance);
        if (plot == BeamPlot::Transmission) {
            table.values.push_back(station.flow / stations_.front().flow);
        } else {
            std::ranges::copy(plot == BeamPlot::Size ? station.sizes : station.emittances,
                              std::back_inserter(table.values));
        }
    }
    return table;
}

void FlightTimes::add(double time, std::size_t source, double weight) {
    constexpr std::size_t mostArrivals = 100'000;
    arrivals_.push_back({time, double(source), weight});
    if (arrivals_.size() > mostArrivals) arrivals_.pop_front();
}

void FlightTimes::transfer(Archive& archive) {
    archive.table("flight_times", arrivals_, [](Arrival& arrival, const auto& member) {
        member("time", arrival.time);
        member("source", arrival.source);
        member("weight", arrival.weight);
    });
}

Table FlightTimes::tableOf(const Scene& scene, bool normalized) const {
    constexpr int bins = 300;
    constexpr std::size_t fewest = 50, mostNamed = 4;
    const std::string second = normalized ? "" : "s";
    Table table{.title = "Time of flight",
                .drawn = Table::Drawn::Histogram,
                .columns = {{"t", "time of flight", second, bins}, {"particles", "particles", ""}}};
    if (arrivals_.empty()) return table;
    const auto [first, last] = std::ranges::minmax(arrivals_, {}, &Arrival::time);
    const double margin = std::max(0.1 * (last.time - first.time), 1e-9 * std::abs(last.time) + 1e-300);
    const Interval range{first.time - margin, last.time + margin};
    for (int bin = 0; bin < bins; ++bin) table.values.insert(table.values.end(), {range.at((bin + 0.5) / bins), 0});
    std::map<double, std::vector<Arrival>> bySource;
    for (const Arrival& arrival : arrivals_) {
        const int bin = std::clamp(int(bins * (arrival.time - range.low) / (range.high - range.low)), 0, bins - 1);
        table.values[2 * bin + 1] += arrival.weight;
        bySource[arrival.source].push_back(arrival);
    }
    for (std::size_t named = 0; const auto& [source, times] : bySource) {
        if (times.size() < fewest || !(source >= 0 && source < double(scene.sources.size())) || ++named > mostNamed)
            continue;
        const auto [time, width] = peakOf(times);
        table.note += fmt::format("{}{} for {}", table.note.empty() ? "Resolving power, t/2Δt at half height: " : ", ",
                                  width > 1e-12 * std::abs(time)
                                      ? withSeparators(Count(roundedToDigits(std::abs(time) / (2 * width), 2)))
                                      : "no limit",
                                  labelOf(scene.sources[std::size_t(source)], std::size_t(source)));
    }
    if (!table.note.empty()) table.note += ".";
    return table;
}

}  // namespace larmor
