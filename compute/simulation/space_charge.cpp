#include "simulation/space_charge.h"

#include <fmt/format.h>

#include <algorithm>

#include "cpu/host.h"
#include "simulation/weights.h"
#include "support/text.h"

namespace larmor {
namespace {

using Sum = unsigned long long;

double allChargeOf(const Model& model) {
    double all = 0;
    for (const Population& source : model.sources) {
        const std::size_t i = source.spec.index;
        all += std::abs(model.spaceCharge->charges[i]) * model.spaceCharge->meanWeights[i] *
               double(source.spec.range.count);
    }
    return all;
}

GridShape checkedShapeOf(const Model& model, const Backend& backend) {
    const auto [x, y, z] = model.spaceCharge->nodes;
    constexpr double bytesANode = 312, onTheHost = 80;
    const double nodes = double(x) * y * z;
    if (bytesANode * nodes > backend.freeBytes() || onTheHost * nodes > availableHostBytes()) {
        throw InputError(
            {.key = "run.space_charge_nodes"},
            fmt::format("a grid of {} × {} × {} needs {}, which is past the limit of free memory; use fewer nodes", x,
                        y, z, withPrefix(bytesANode * nodes, "B")));
    }
    return {x, y, z};
}

}  // namespace

SpaceCharge::SpaceCharge(const Model& model, Backend& backend, const Communicator& ranks)
    : backend_(backend),
      ranks_(ranks),
      shape_(checkedShapeOf(model, backend)),
      maps_(model),
      sums_(backend.allocate(maps_.each.size() * shape_.size() * sizeof(Sum))),
      potentials_(backend.allocate(maps_.each.size() * shape_.size() * sizeof(float))),
      widePotential_(maps_.wide ? backend.allocate(maps_.wide->values.size() * sizeof(float)) : nullptr) {}

/// Cells come in steps of 6%, so that the Green function seldom changes.
ChargeFrame SpaceCharge::frameFor(const Cloud& cloud, double lead) const {
    constexpr double spareCells = 3, stepsInAnOctave = 12;
    const std::array<Interval, 3> extent = cloud.extentAfter(lead);
    const std::array nodes{shape_.x, shape_.y, shape_.z};
    ChargeFrame frame{.shape = shape_, .axes = cloud.axes};
    std::array<double, 3> spare{};
    for (int i = 0; double* cell : {&frame.cell.x, &frame.cell.y, &frame.cell.z}) {
        const double stretch = i < 2 ? 1 : cloud.gamma;
        const double least = stretch * (extent[i].high - extent[i].low) / (nodes[i] - 1 - spareCells);
        *cell = std::exp2(std::ceil(stepsInAnOctave * std::log2(least)) / stepsInAnOctave) / stretch;
        frame.origin = frame.origin + (extent[i].at(0.5) - *cell * (nodes[i] - 1) / 2) * cloud.axes[i];
        spare[i] = (nodes[i] - 1 - (extent[i].high - extent[i].low) / *cell) / 2;
        ++i;
    }
    frame.spare = {spare[0], spare[1], spare[2]};
    return frame;
}

/// It holds the whole sample, with room for the particles that the sample has missed.
ChargeFrame SpaceCharge::wideFrameFor(const Cloud& cloud, double lead, const ChargeFrame& frame) const {
    constexpr int nodes = SelfFieldMaps::wideNodes;
    const Vec3d last = frame.toScene(convert<double>(Vec3<int>{shape_.x - 1, shape_.y - 1, shape_.z - 1}));
    ChargeFrame wide{.shape = {nodes, nodes, nodes}, .axes = frame.axes};
    for (int i = 0; double* cell : {&wide.cell.x, &wide.cell.y, &wide.cell.z}) {
        const Interval all = cloud.reachAfter(lead, i);
        const Interval both{std::min(all.low, dot(frame.origin, frame.axes[i])),
                            std::max(all.high, dot(last, frame.axes[i]))};
        *cell = (both.at(1.2) - both.at(-0.2)) / (nodes - 1);
        wide.origin = wide.origin + both.at(-0.2) * frame.axes[i++];
    }
    return wide;
}

void SpaceCharge::deposit(const Model& model, const ChargeFrame& frame, const ParticleStore& store, double time,
                          double lead, const Vec3d& current) {
    const std::size_t bytes = (current != Vec3d{} ? 2 : 1) * sizeof(Sum) * shape_.size();
    backend_.clear(*sums_, bytes);
    ChargeDeposit<double> deposit{
        shape_,
        frame.origin,
        {(1 / frame.cell.x) * frame.axes[0], (1 / frame.cell.y) * frame.axes[1], (1 / frame.cell.z) * frame.axes[2]},
        lead,
        time + lead,
        model.inverseC2(),
        0,
        current};
    for (const Population& source : model.sources) {
        const ParticleRange range = source.spec.range.within(store.layout.range());
        deposit.quanta = chargeQuanta * model.spaceCharge->charges[source.spec.index] / allChargeOf(model);
        deposit.weigher = source.hasWeights() ? Weights{.quanta = 1}.weigherOf(source, backend_) : Weigher{};
        if (deposit.quanta != 0 && range.count > 0) backend_.depositCharge(store, range, deposit, *sums_);
    }
    if (ranks_.size() == 1) return;
    std::vector<Sum> sums(bytes / sizeof(Sum));
    sums_->copyOut(sums.data(), 0, bytes);
    ranks_.addUp(std::span(sums));
    sums_->copyIn(sums.data(), 0, bytes);
}

void SpaceCharge::addImages(const ImageCharges& images, const ChargeFrame& frame, const ChargeFrame& wide,
                            const PoissonProblem& problem, bool float64) {
    std::vector<Sum> sums(shape_.size());
    std::vector<float> potential(shape_.size());
    sums_->copyOut(sums.data(), 0, sums.size() * sizeof(Sum));
    potentials_->copyOut(potential.data(), 0, potential.size() * sizeof(float));
    const std::vector<float> around = addImagePotential(images, frame, wide, problem, sums, potential);
    widePotential_->copyIn(around.data(), 0, around.size() * sizeof(float));
    backend_.writeFalls(0, *widePotential_, maps_.wide, float64);
    if (backend_.isCuda()) writeFallsTo(*maps_.wide, around.data());
    potentials_->copyIn(potential.data(), 0, potential.size() * sizeof(float));
}

SelfField<double> SpaceCharge::solve(const Model& model, const Cloud& cloud, const ParticleStore& store, double time,
                                     double step) {
    cellsInSize_ = HUGE_VAL;
    if (!(std::ranges::max(cloud.sizes) > 0)) return noSelfField;
    const SpaceChargeModel& own = *model.spaceCharge;
    // A particle that felt the field away from where it was deposited would push itself along.
    const double lead = step / 2, gridLead = own.steady ? 0 : lead, c = model.lightSpeed;
    const Vec3d motion = own.steady ? Vec3d{} : cloud.drift;
    const ChargeFrame frame = frameFor(cloud, gridLead), wide = own.images ? wideFrameFor(cloud, lead, frame) : frame;
    const std::array cells{frame.cell.x, frame.cell.y, cloud.gamma * frame.cell.z};  // at rest
    const double unit = std::cbrt(cells[0] * cells[1] * cells[2]);
    // Rounded, since γ's last bits must not make it another problem.
    const auto share = [&](int i) { return double(float(cells[i] / unit)); };
    const PoissonProblem problem{shape_, {share(0), share(1), share(2)}};
    // Below this speed, the magnetic force is under 1e-4 of the electric.
    const bool hasCurrent = maps_.each.size() > 1 && cloud.topSpeed > 0.01 * c;
    deposit(model, frame, store, time, lead, hasCurrent ? (1 / c) * frame.axes[2] : Vec3d{});
    unfetched_ = hasCurrent ? 2 : 1;
    for (int number = 0; number < unfetched_; ++number) {
        backend_.solvePoisson(problem, number, *sums_, *potentials_);
        if (number == 0 && own.images) addImages(*own.images, frame, wide, problem, store.layout.float64());
        backend_.writeFalls(number, *potentials_, maps_.each[number], store.layout.float64());
    }

    const double all = allChargeOf(model), volts = all / (4 * constants::pi * permittivityOf(model) * unit);
    const double across2 = (std::pow(cloud.sizes[0], 2) + std::pow(cloud.sizes[1], 2)) / 2;
    // A line of this length has the cloud's quadrupole moment.
    const double half = std::sqrt(3 * std::max(0.0, std::pow(cloud.gamma * cloud.sizes[2], 2) - across2)) / unit;
    SelfField<double> numbers{
        .middle = frame.toCells(cloud.center + lead * motion),
        .cell = problem.cell,
        .halfLength = half,
        .softening = 1 + 4e-5 * half * half,
        .charge = cloud.charge / all,
        .current = cloud.charge / all * dot(cloud.drift, frame.axes[2]) / c,
        .widening = {frame.cell.x / wide.cell.x, frame.cell.y / wide.cell.y, frame.cell.z / wide.cell.z},
        .wideOffset = wide.toCells(frame.origin)};
    for (int i = 0; i < 3; ++i) {
        numbers.perCell[i] = (1 / channelOf(frame.cell, i)) * frame.axes[i];
        numbers.electric[i] = (volts / cells[i] * (i < 2 ? cloud.gamma : 1)) * frame.axes[i];
        numbers.magnetic[i] =
            cross(hasCurrent ? (1 / c) * frame.axes[2] : model.inverseC2() * motion, numbers.electric[i]);
        if (cloud.sizes[i] > 0.02 * std::max(cloud.sizes[0], cloud.sizes[1]))  // or else it is flat
            cellsInSize_ = std::min(cellsInSize_, cloud.sizes[i] / channelOf(frame.cell, i));
    }
    const auto inCells = [&](const Vec3d& v) {
        return Vec3d{dot(v, numbers.perCell[0]), dot(v, numbers.perCell[1]), dot(v, numbers.perCell[2])};
    };
    numbers.motion = inCells(motion);
    numbers.offset = inCells(frame.origin - (time + lead) * motion);
    return numbers;
}

void SpaceCharge::fetchMaps() {
    std::vector<float> potential(backend_.isCuda() && unfetched_ > 0 ? shape_.size() : 0);
    for (int number = 0; number < unfetched_ && !potential.empty(); ++number) {
        potentials_->copyOut(potential.data(), number * potential.size() * sizeof(float),
                             potential.size() * sizeof(float));
        writeFallsTo(*maps_.each[number], potential.data());
    }
    unfetched_ = 0;
}

}  // namespace larmor
