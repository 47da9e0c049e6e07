#pragma once

#include <fmt/format.h>

#include <atomic>
#include <memory>

#include "cpu/cpu_backend.h"
#include "lab/gpu.h"

namespace larmor::lab {

/// Works on the items from `first` up to, and not including, `last`.
using Loop = std::function<void(Count first, Count last)>;

/// A pool of CPU threads.
class Cores {
public:
    /// 0: one for each core.
    explicit Cores(int setting);
    ~Cores();

    int threads() const { return threads_; }

    /// Shares the items out evenly, in multiples of `unit`.
    void run(Count first, Count last, const Loop& loop, Count unit = 1) const;

private:
    struct Arena;

    int threads_;
    std::unique_ptr<Arena> arena_;
};

/// What a study runs on.
struct Workbench {
    std::unique_ptr<Gpu> gpu;  ///< null if there is none
    int device = 0;
    Cores cores{0};

    /// What `describe` says of the first item that is not right; empty if all are.
    template <class IsRight, class Describe>
    std::string firstMismatch(Count count, IsRight isRight, Describe describe) const {
        std::atomic<bool> allRight = true;
        cores.run(0, count, [isRight, &allRight](Count first, Count last) {
            bool right = true;
            for (Count i = first; i < last; ++i) right &= isRight(i);
            if (!right) allRight = false;
        });
        if (allRight) return "";
        Count wrong = 0;
        while (isRight(wrong)) ++wrong;
        return describe(wrong);
    }
};

/// Floats on the host, and on the GPU as well if there is one. They start with no value.
class Array {
public:
    Array(const Workbench& bench, Count count);

    float* host() const { return reinterpret_cast<float*>(host_->data()); }
    float* device() const { return reinterpret_cast<float*>(device_->data()); }
    std::size_t bytes() const { return count_ * sizeof(float); }

    void upload() const { bench_.gpu->copy(device(), host(), bytes()); }

    /// Waits for the copy.
    void download() const;

    /// Sets each byte, on one side.
    void fill(int byte, bool onDevice) const;

    /// Sets every element to NaN, so that one that is never written fails its check.
    void poison(bool onDevice) const { fill(0xff, onDevice); }

    /// Sets the host's elements to `valueAt(i)`.
    template <class Function>
    void generate(Function valueAt) const {
        bench_.cores.run(0, count_, [valueAt, values = host()](Count first, Count last) {
            for (Count i = first; i < last; ++i) values[i] = float(valueAt(i));
        });
    }

    /// The first of the host's elements that is not exactly `valueAt(i)`.
    template <class Function>
    std::string mismatchWith(Function valueAt) const {
        return bench_.firstMismatch(
            count_, [valueAt, values = host()](Count i) { return values[i] == float(valueAt(i)); },
            [&](Count i) { return fmt::format("element {} is {}, and should be {}", i, host()[i], valueAt(i)); });
    }

private:
    const Workbench& bench_;
    Count count_;
    std::unique_ptr<Buffer> host_;
    std::unique_ptr<Buffer> device_;
};

/// Input number i of a set: a whole number from 1 to 2^bits, in no pattern that a wrong index could keep. Sums of
/// these are exact in float32, so a check can work in integers and allow no error.
inline int sampleValue(Count i, unsigned set, int bits) {
    const unsigned mixed = (unsigned(i) + 0x632be5abU * set) * 0x9e3779b1U;
    return 1 + int((mixed ^ mixed >> 15) * 0x85ebca6bU >> (32 - bits));
}

// The two inputs of the studies that add vectors, and their sum. As lambdas, they are inlined into an Array's loops.
constexpr auto valueA = [](Count i) { return sampleValue(i, 0, 12); };
constexpr auto valueB = [](Count i) { return sampleValue(i, 1, 12); };
constexpr auto valueOfSum = [](Count i) { return valueA(i) + valueB(i); };

}  // namespace larmor::lab
