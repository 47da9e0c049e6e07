#include "engine/history.h"

#include <cstring>

#include "support/archive.h"

namespace larmor {

class History::MemoryArchive final : public Archive {
public:
    MemoryArchive(Lists& lists, bool restoring) : lists_(lists), restoring_(restoring) {}

    bool restoring() const override { return restoring_; }

    std::optional<std::size_t> savedSize(const std::string& name) const override {
        return restoring_ && lists_.contains(name) ? std::optional(lists_.at(name).first) : std::nullopt;
    }

    void transfer(const Part& part, void* items) override {
        if (restoring_ && !lists_.contains(part.name)) return;
        auto& [size, bytes] = lists_[part.name];
        const std::size_t width = bytesOf(part.type);
        if (!restoring_) bytes.resize((size = part.size) * width);
        expect(size == part.size);
        if (part.count == 0) return;
        std::byte* own = &bytes[part.first * width];
        restoring_ ? std::memcpy(items, own, part.count * width) : std::memcpy(own, items, part.count * width);
    }

    void expect(bool plausible) const override {
        if (restoring_ && !plausible) throw Error("cannot go back to that time; press Reset");
    }

private:
    Lists& lists_;
    bool restoring_;
};

void History::forgetIfChanged(const Simulation& simulation) {
    const std::tuple now(simulation.epoch(), simulation.scene().measures, simulation.scene().diagnostics);
    if (of_ == now) return;
    *this = {};
    of_ = now;
}

void History::note(Simulation& simulation, Diagnostics& diagnostics) {
    constexpr std::size_t largestCopy = 64 << 20, allCopies = 256 << 20, leastCopy = 4 << 20;
    forgetIfChanged(simulation);
    const std::size_t bytes = std::max(simulation.store().layout.bytes(), leastCopy);
    const double stepsApart = secondsApart_ * simulation.playbackSpeed() / std::abs(simulation.plan().dt);
    if (bytes > largestCopy || (!copies_.empty() && double(simulation.step() - copies_.rbegin()->first) < stepsApart))
        return;
    MemoryArchive archive(copies_[simulation.step()], false);
    simulation.transfer(archive);
    diagnostics.transfer(archive);
    if (copies_.size() * bytes <= allCopies) return;
    std::erase_if(copies_, [number = 0](const auto& /*copy*/) mutable { return number++ % 2 == 1; });
    secondsApart_ *= 2;
}

bool History::restore(Count step, Simulation& simulation, Diagnostics& diagnostics) {
    forgetIfChanged(simulation);
    const auto later = copies_.upper_bound(step);
    if (later == copies_.begin()) return false;
    const auto copy = std::prev(later);
    if (copy->first <= simulation.step() && simulation.step() <= step) return false;
    MemoryArchive archive(copy->second, true);
    simulation.transfer(archive);
    diagnostics.transfer(archive);
    return true;
}

}  // namespace larmor
