#pragma once

#include <memory>

#include "cpu/cpu_backend.h"
#include "lab/cores.h"
#include "lab/gpu.h"

namespace larmor::lab {

/// What a study runs on.
struct Workbench {
    std::unique_ptr<Gpu> gpu;  ///< null if there is none
    int device = 0;
    Cores cores{0};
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

    /// Whether each of the host's elements is exactly `valueAt(i)`.
    template <class Function>
    bool equals(Function valueAt) const {
        return bench_.cores.all(count_, [valueAt, values = host()](Count first, Count last) {
            bool right = true;
            for (Count i = first; i < last; ++i) right &= values[i] == float(valueAt(i));
            return right;
        });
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
