#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "kernel/motion/particle.h"

namespace larmor {

/// The processes that share a run. Each holds a block of the ids and runs the same code, so each must ask for a
/// gathering at the same point. This class itself is a process on its own.
class Communicator {
public:
    Communicator() = default;
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    virtual ~Communicator() = default;

    virtual int rank() const { return 0; }
    virtual int size() const { return 1; }

    /// The one that writes.
    bool leads() const { return rank() == 0; }

    ParticleRange shareOf(Count particles) const {
        const Count first = particles * rank() / size();
        return {first, particles * (rank() + 1) / size() - first};
    }

    /// Everyone's items, in order of rank.
    template <class Item>
    std::vector<Item> gather(std::vector<Item> own) const {
        if (size() == 1) return own;
        const std::vector<std::byte> bytes = gatherBytes(std::as_bytes(std::span(own)));
        own.resize(bytes.size() / sizeof(Item));
        if (!bytes.empty()) std::memcpy(static_cast<void*>(own.data()), bytes.data(), bytes.size());
        return own;
    }

    /// Term by term. `Totals` holds nothing but whole numbers of 64 bits.
    template <class Totals>
    void addUp(std::span<Totals> totals) const {
        if (size() == 1) return;
        std::vector<unsigned long long> sums(totals.size_bytes() / sizeof(Count));
        std::memcpy(sums.data(), totals.data(), totals.size_bytes());
        addUpWords(sums);
        std::memcpy(totals.data(), sums.data(), totals.size_bytes());
    }

    Count sum(Count own) const {
        addUp(std::span<Count>(&own, 1));
        return own;
    }

protected:
    virtual std::vector<std::byte> gatherBytes(std::span<const std::byte> own) const {
        return {own.begin(), own.end()};
    }
    virtual void addUpWords(std::span<unsigned long long> /*words*/) const {}
};

inline const Communicator alone;

}  // namespace larmor
