#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "backend/buffer.h"
#include "backend/particle_layout.h"
#include "formula/field_program.h"
#include "physics/mover.h"
#include "physics/sampling.h"
#include "physics/splat.h"
#include "support/error.h"

namespace larmor {

constexpr int warpThreads = 32;

/// `threads`, rounded up to a multiple of a warp.
constexpr int wholeWarps(int threads) {
    return (threads + warpThreads - 1) / warpThreads * warpThreads;
}

/// How work is spread. None of it changes a result.
struct LaunchShape {
    int blockSize = 256;              ///< CUDA threads a block
    int blocksPerMultiprocessor = 0;  ///< 0: a thread for each particle
    int threads = 0;                  ///< CPU threads; 0: one for each core

    bool operator==(const LaunchShape&) const = default;
};

/// What a push kernel is specialised for.
struct KernelSpec {
    FieldCode field;
    bool float64 = false;
    bool relativistic = false;

    bool operator==(const KernelSpec&) const = default;
};

struct KernelInfo {
    int compilations = 0;  ///< by this back end, so far
    int threads = 0;       ///< CPU threads, or CUDA threads a block
    int registers = 0;     ///< CUDA only, like the occupancy
    double occupancy = 0;
    double deviceShare = 1;  ///< of the peak rate, at best: small or few blocks leave lanes idle
};

/// Particles in a back end's memory.
struct ParticleStore {
    ParticleLayout layout;
    std::unique_ptr<Buffer> buffer;

    Buffer& memory() const {
        if (!buffer) throw Error("there was no memory left for the particles; choose a smaller count");
        return *buffer;
    }

    template <class Function>
    void visit(const Function& function) const {
        layout.visit(memory().data(), function);
    }
};

/// Some steps of some particles of one source.
struct PushLaunch {
    ParticleRange range;
    int steps;
    Count firstStep;
    double startTime;
    double dt;
    double lengthScale;
    double inverseC2;
    std::span<const double> fixed;
    std::span<const double> timeTable;

    template <class Real>
    PushArguments<Real> arguments(const ParticleArrays<Real>& arrays, const Real* table, Losses* losses) const {
        const StepConstants<Real> constants{Real(lengthScale), Real(1 / lengthScale), Real(dt / lengthScale),
                                            Real(inverseC2)};
        return {arrays, range, constants, steps, firstStep, startTime, dt, table, losses};
    }
};

using DensityHistogram = std::array<unsigned, densityBins>;

/// A place to compute: the CPU, or one CUDA device. Work may be queued; whatever returns a result waits for it.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// "cpu" or "cuda".
    virtual std::string name() const = 0;
    virtual std::string device() const = 0;
    virtual double freeBytes() const = 0;

    /// A rough peak of multiply-adds a second, for keeping launches short.
    virtual double operationsPerSecond(bool float64) const = 0;

    virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;

    /// Computes in an OpenGL buffer of the current context. Throws, with the reason, if it cannot.
    virtual std::unique_ptr<Buffer> borrow(unsigned openGlBuffer) = 0;

    /// Readies the kernel for push(), compiling only if it is new. If this throws, the last kernel stays.
    virtual KernelInfo prepare(const KernelSpec& kernel, const LaunchShape& shape) = 0;

    virtual void create(const ParticleStore& store, const SourceSpec& source, ParticleRange range) = 0;
    virtual void push(const ParticleStore& store, const PushLaunch& launch) = 0;
    virtual void finish() = 0;

    /// The time that this back end takes over what `work` gives it: by CUDA events, or by the clock.
    virtual double secondsOf(const std::function<void()>& work) = 0;

    virtual Losses losses() = 0;
    virtual void clearLosses() = 0;

    /// Reads particles first, first + stride, ...
    virtual void gather(const ParticleStore& store, Count first, Count stride, std::span<ParticleRecord> records) = 0;

    virtual void clearImage(Buffer& image, int cells) = 0;
    virtual void splat(const ParticleStore& store, ParticleRange range, const SplatSpec& spec, Buffer& image) = 0;
    virtual DensityHistogram histogram(Buffer& image, int cells) = 0;
};

}  // namespace larmor
