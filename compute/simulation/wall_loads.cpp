#include "simulation/wall_loads.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "scene/flows.h"
#include "simulation/wall_load_peak.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr std::size_t sumsPerTransfer = 1 << 16;

/// A particle that goes on may hit a face again, so hits are not independent. These groups of particles are.
constexpr int groupsIfTheyGoOn = 16;

template <class Sum>
void addSum(Sum& total, const Sum& term) {
    for (int word = 0; word < Sum::size; ++word) total.template addAt<false>(word, term.words[word]);
}

/// Of one member of each. Ranks add words with no carry, so each travels as two halves.
template <class Sums, class Sum>
void addUpMember(std::span<Sums> all, Sum Sums::* member, const Communicator& ranks) {
    if (ranks.size() == 1) return;
    std::vector<unsigned long long> halves;
    for (const Sums& sums : all) {
        for (const auto word : (sums.*member).words) halves.insert(halves.end(), {word & 0xFFFF'FFFF, word >> 32});
    }
    ranks.addUp(std::span(halves));
    for (auto next = halves.begin(); Sums& sums : all) {
        Sum& sum = sums.*member = {};
        for (int word = 0; word < Sum::size; ++word, next += 2) {
            sum.template addAt<false>(word, next[0]);
            sum.template addAt<false>(word, next[1] << 32, next[1] >> 32);
        }
    }
}

/// Over the copies, and over the ranks.
template <class Sums>
Sums totalOf(const std::vector<Sums>& copies, std::initializer_list<ExactSum Sums::*> members,
             const Communicator& ranks) {
    Sums total{};
    for (const auto member : members) {
        for (const Sums& copy : copies) addSum(total.*member, copy.*member);
        addUpMember(std::span<Sums>(&total, 1), member, ranks);
    }
    return total;
}

}  // namespace

WallLoads::WallLoads(const Model& model, std::span<const Probe> births, Backend& backend, const Communicator& ranks,
                     double now)
    : backend_(backend), ranks_(ranks), energyUnit_(model.energyUnit()), faces_(model.walls.size()) {
    for (const model::Wall& wall : model.walls)
        groups_.push_back(wall.action == WallAction::Absorb ? 1 : groupsIfTheyGoOn);
    for (std::size_t i = 0; i < faces_.size() && givesFlow(model); ++i) {
        const model::Wall& wall = model.walls[i];
        double size = 0;
        for (const Probe& birth : births) size = std::max(size, length(birth.state.x - wall.center));
        if (wall.action != WallAction::Ignore) faces_[i] = facesOf(wall, size > 0 ? size : 1);
    }
    bytes_ = sumsAt(model.sources.size(), 0);
    for (const Population& source : model.sources) {
        Stream& stream = streams_.emplace_back(
            Stream{particleRateOf(source, model.inverseC2()), source.charge, source.mass, meanWeightOf(source),
                   source.spec.range.count, source.respawn, source.spec.keepsTurns ? source.emissionTime : 0});
        if (stream.rate == 0) continue;
        stream.agesAt = bytes_;
        if (stream.keepsAges()) bytes_ += (faces_.size() + 1) * WallSums::copies * sizeof(AgeSums);
        stream.facesAt = bytes_;
        bytes_ = faceSumsAt(stream, faces_.size());
    }
    if (givesFlow(model) && double(bytes_) > backend.freeBytes())
        throw InputError(
            fmt::format("the walls' loads need {}, past the limit of free memory; each face takes {} bytes for each "
                        "source's flow, or {} if its wall does not absorb",
                        withPrefix(double(bytes_), "B"), sizeof(FaceSums), groupsIfTheyGoOn * sizeof(FaceSums)));
    memory_ = backend.allocate(bytes_);
    clear(now);
}

std::size_t WallLoads::sumsAt(std::size_t source, std::size_t wall) const {
    return (source * faces_.size() + wall) * WallSums::copies * sizeof(WallSums);
}

std::size_t WallLoads::faceSumsAt(const Stream& stream, std::size_t wall) const {
    std::size_t offset = stream.facesAt + faces_.size() * sizeof(WallFaces);
    for (std::size_t i = 0; i < wall; ++i) offset += sumCount(i) * sizeof(FaceSums);
    return offset;
}

void WallLoads::clear(double now) {
    backend_.clear(*memory_, bytes_);
    since_ = now;
    for (const Stream& stream : streams_) {
        for (std::size_t wall = 0; wall < faces_.size() && stream.rate > 0; ++wall) {
            const auto& [mesh, origin, unit] = faces_[wall];
            if (!mesh) continue;
            const WallFaces own{mesh->mirrored(std::bind_front(&Backend::mirror, &backend_)), origin, unit,
                                reinterpret_cast<FaceSums*>(memory_->data() + faceSumsAt(stream, wall)), groups_[wall]};
            memory_->copyIn(&own, stream.facesAt + wall * sizeof own, sizeof own);
        }
    }
}

Deposit WallLoads::depositOf(const SourceSpec& source, double quanta) const {
    const Stream& stream = streams_[source.index];
    return {reinterpret_cast<WallSums*>(memory_->data() + sumsAt(source.index, 0)),
            stream.rate > 0 ? reinterpret_cast<const WallFaces*>(memory_->data() + stream.facesAt) : nullptr,
            stream.mass / energyUnit_,
            stream.meanWeight > 0 ? 1 / ((quanta > 0 ? quanta : 1) * stream.meanWeight) : 0,
            stream.keepsAges() ? reinterpret_cast<AgeSums*>(memory_->data() + stream.agesAt) : nullptr,
            since_,
            source.range,
            source.emissionSteps};
}

WallSums WallLoads::wallSumsOf(std::size_t source, std::size_t wall) const {
    std::vector<WallSums> copies(WallSums::copies);
    memory_->copyOut(copies.data(), sumsAt(source, wall), std::span(copies).size_bytes());
    return totalOf(copies, {&WallSums::weight, &WallSums::energy}, ranks_);
}

AgeSums WallLoads::ageSumsOf(const Stream& stream, std::size_t row) const {
    std::vector<AgeSums> copies(WallSums::copies);
    const std::size_t bytes = std::span(copies).size_bytes();
    memory_->copyOut(copies.data(), stream.agesAt + row * bytes, bytes);
    return totalOf(copies, {&AgeSums::count, &AgeSums::age, &AgeSums::firstLives, &AgeSums::firstEnergy}, ranks_);
}

/// The lives among which a wall's hits share the flow: those that began early enough to have reached it.
/// Of the lives in flight, some will never end. The particles that are still in their first life give that fraction.
double WallLoads::livesFor(const Stream& stream, std::size_t wall, std::optional<double> energy) const {
    const auto particles = double(stream.particles);
    if (!stream.keepsAges()) return particles;
    const AgeSums ends = ageSumsOf(stream, 0), hits = ageSumsOf(stream, wall + 1);
    const double ended = ends.count.value(), first = ends.firstLives.value();
    if (first == 0 || hits.count.value() == 0) return particles + ended;
    const double ending = first / particles, life = ends.age.value() / ended,
                 way = hits.age.value() / hits.count.value();
    // By Little's law, births a second are the lives under way over the time that each takes.
    const double underWay = std::max(first - (1 - ending) * ended, 0.0), cycle = std::max(life, stream.turn);
    const double early = cycle > 0 ? underWay * (life - way) / cycle : 0;
    const double steady = std::max((ended + early) / ending, particles);
    const double firstHits = hits.firstLives.value(), ofFirst = energy ? hits.firstEnergy.value() : firstHits;
    if (ofFirst == 0) return steady;
    // Births come in waves at first, and the lives under way are the slow ones, so that can be out by about their
    // number. The first lives alone give a number with noise, but no bias. Each is weighted by the other's variance.
    const double bias2 = std::pow(std::max(std::abs(early), underWay) / ending / steady / 2, 2), noise2 = 1 / firstHits;
    const double unbiased = particles * energy.value_or(hits.count.value()) / ofFirst;
    return (noise2 * steady + bias2 * unbiased) / (noise2 + bias2);
}

/// As many from `first` on as one transfer takes.
std::vector<FaceSums> WallLoads::faceSumsOf(const Stream& stream, std::size_t wall, std::size_t first) const {
    std::vector<FaceSums> sums(std::min(sumsPerTransfer, sumCount(wall) - first));
    memory_->copyOut(sums.data(), faceSumsAt(stream, wall) + first * sizeof(FaceSums), std::span(sums).size_bytes());
    addUpMember(std::span(sums), &FaceSums::energy, ranks_);
    addUpMember(std::span(sums), &FaceSums::squares, ranks_);
    return sums;
}

/// Adds watts to `density`, and their variance to `error`.
void WallLoads::addFaces(const Stream& stream, std::size_t wall, double lives, WallLoad& load) const {
    const double watts = stream.rate / lives * energyUnit_;
    const std::size_t groups = groups_[wall];
    // The samples whose spread gives the error: lives, or groups.
    const double samples = groups == 1 ? lives : double(std::min(Count(groups), stream.particles));
    const double bessel = groups > 1 && samples > 1 ? samples / (samples - 1) : 1;
    for (std::size_t first = 0; first < sumCount(wall); first += sumsPerTransfer) {
        const std::vector<FaceSums> sums = faceSumsOf(stream, wall, first);
        for (std::size_t i = 0; i < sums.size(); i += groups) {
            double energy = 0, squares = 0;
            for (const FaceSums& group : std::span(sums).subspan(i, groups)) {
                const double own = group.energy.value();
                energy += own;
                squares += groups == 1 ? group.squares.value() : own * own;
            }
            const std::size_t face = (first + i) / groups;
            load.density[face] += watts * energy;
            load.error[face] += watts * watts * bessel * std::max(squares - energy * energy / samples, 0.0);
        }
    }
}

WallLoad WallLoads::read(std::size_t wall) const {
    WallLoad load{.faces = faces_[wall]};
    load.density = load.error = std::vector<double>(faceCount(wall));
    double weight = 0, energy = 0;
    for (std::size_t source = 0; source < streams_.size(); ++source) {
        const Stream& stream = streams_[source];
        const WallSums sums = wallSumsOf(source, wall);
        weight += stream.meanWeight * sums.weight.value();
        energy += stream.meanWeight * sums.energy.value();
        if (stream.rate == 0 || sums.weight.value() == 0) continue;
        const double lives = livesFor(stream, wall, sums.energy.value());
        const double rate = stream.rate * (sums.weight.value() / livesFor(stream, wall, {}));
        load.rate += rate;
        load.current += stream.charge * rate;
        load.power += stream.rate * (sums.energy.value() / lives) * energyUnit_;
        addFaces(stream, wall, lives, load);
    }
    load.meanEnergy = load.rate > 0 ? load.power / load.rate / energyUnit_ : energy / weight;
    for (int face = 0; face < std::ssize(load.density); ++face) {
        if (load.density[face] == 0) continue;
        const double area = load.faces.areaOf(face), perArea = area > 0 ? 1 / area : 0;
        load.density[face] *= perArea;
        load.error[face] = std::sqrt(load.error[face]) * perArea;
    }
    load.peak = peakOf(load);
    return load;
}

void WallLoads::transferFaces(Archive& archive, const std::string& name, const Stream& stream, std::size_t wall) {
    constexpr std::size_t words = sizeof(FaceSums) / sizeof(Count);
    for (std::size_t first = 0; first < sumCount(wall); first += sumsPerTransfer) {
        std::vector<FaceSums> sums = faceSumsOf(stream, wall, first);
        archive.transfer({name, NumberType::Int64, sumCount(wall) * words, first * words, sums.size() * words},
                         sums.data());
        if (archive.restoring() && ranks_.leads())
            memory_->copyIn(sums.data(), faceSumsAt(stream, wall) + first * sizeof(FaceSums),
                            std::span(sums).size_bytes());
    }
}

void WallLoads::transferAges(Archive& archive, const std::string& group, const Stream& stream) {
    std::vector<AgeSums> sums(faces_.size() + 1);
    for (std::size_t row = 0; row < sums.size(); ++row) sums[row] = ageSumsOf(stream, row);
    // A checkpoint may have the lives without their ages.
    auto lives = Count(sums[0].count.value());
    archive(group + "later_lives", lives);
    archive.expect(lives >= 0 && lives < Count(1) << 62);
    if (archive.restoring()) sums[0].count.add(double(lives));
    const std::size_t words = std::span(sums).size_bytes() / sizeof(Count);
    archive.transfer({group + "ages", NumberType::Int64, words, 0, words}, sums.data());
    for (std::size_t row = 0; row < sums.size() && archive.restoring() && ranks_.leads(); ++row)
        memory_->copyIn(&sums[row], stream.agesAt + row * WallSums::copies * sizeof(AgeSums), sizeof(AgeSums));
}

/// Only the sums over the ranks count, so the leader restores them all.
void WallLoads::transfer(Archive& archive) {
    if (archive.restoring()) clear(since_);
    for (std::size_t source = 0; source < streams_.size(); ++source) {
        const Stream& stream = streams_[source];
        const std::string group = fmt::format("loads/{}/", source);
        if (stream.keepsAges()) transferAges(archive, group, stream);
        std::vector<WallSums> sums(faces_.size());
        for (std::size_t wall = 0; wall < sums.size(); ++wall) sums[wall] = wallSumsOf(source, wall);
        const std::size_t words = std::span(sums).size_bytes() / sizeof(Count);
        archive.transfer({group + "walls", NumberType::Int64, words, 0, words}, sums.data());
        for (std::size_t wall = 0; wall < sums.size(); ++wall) {
            if (stream.rate > 0) transferFaces(archive, fmt::format("{}faces/{}", group, wall), stream, wall);
            if (archive.restoring() && ranks_.leads())
                memory_->copyIn(&sums[wall], sumsAt(source, wall), sizeof(WallSums));
        }
    }
}

}  // namespace larmor
