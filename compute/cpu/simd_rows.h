#pragma once

#include <algorithm>
#include <span>

#include "formula/block_program.h"
#include "kernel/motion/particle.h"

namespace larmor {

/// One value for a whole block of particles: 256 in float32, or 128 in float64.
template <class Real>
struct alignas(64) Row {
    static constexpr int size = 1024 / sizeof(Real);
    /// Loops run over whole vectors, so that a particle meets the same instructions wherever it stands in a block.
    static constexpr int widestVector = 64 / sizeof(Real);

    static int lanesFor(Count count) {
        return (int(std::min<Count>(count, size)) + widestVector - 1) / widestVector * widestVector;
    }

    Real lane[size];
};

/// Each lane's present cell of one grid. A particle takes many steps to cross a cell, so its nodes are kept in rows, in
/// the run's precision, where whole vectors of lanes can be interpolated at once.
template <class Real>
struct KeptCells {
    struct alignas(64) Chunk {
        Real lane[Row<Real>::widestVector];
    };

    const GridLookup& lookup;
    const std::vector<GridTerm>& terms;
    std::vector<int> firstNodes;  ///< in the grid; −1 for a lane that keeps no cell yet. Empty if none are to be kept
    std::vector<Chunk> nodes;     ///< by vector of lanes, then by channel, then by node
};

/// Interpolates for `lanes` lanes from `first` on, at `point`. Term k goes to `results[k * Row::size]`.
void sampleRows(KeptCells<float>& cells, int first, int lanes, const Vec3<const float*>& point, float* results);
void sampleRows(KeptCells<double>& cells, int first, int lanes, const Vec3<const double*>& point, double* results);

/// The same with no cells kept: for harmonics, and for a cubic grid of three axes.
void samplePoints(const KeptCells<float>& cells, int lanes, const Vec3<const float*>& point, float* results);
void samplePoints(const KeptCells<double>& cells, int lanes, const Vec3<const double*>& point, double* results);

/// A program's values for a block of particles. The first rows are its inputs: the scaled position, then a Passage.
template <class Real>
class BlockValues {
public:
    /// For at most `count` particles at a time. Those that `stride`, as guiding centres do, are in a new cell each
    /// time.
    BlockValues(const BlockProgram& program, std::span<const double> fixed, Count count, bool stride = false);

    /// A block that is nearly full is run whole, which is faster than vector by vector.
    static int lanesFor(Count count) {
        return count > Row<Real>::size / 2 ? Row<Real>::size : Row<Real>::lanesFor(count);
    }

    Row<Real>* rows() { return rows_.data(); }

    /// The inputs, as an observer has them.
    ParticleArrays<Real> particles() {
        return {rows_[0].lane, rows_[1].lane, rows_[2].lane, rows_[3].lane, rows_[4].lane, rows_[5].lane};
    }

    Real* delays() { return rows_[Graph::delay - Graph::x].lane; }
    Real* spans() { return rows_[Graph::span - Graph::x].lane; }

    /// The row of each output.
    const Real* const* outputs() const { return outputs_.data(); }

    /// With the widest SIMD that the CPU has. `timed` is a row of the time table.
    void run(const Real* timed, int count);

private:
    const BlockProgram& program_;
    std::vector<Row<Real>> rows_;
    std::vector<KeptCells<Real>> cells_;  ///< for each sample
    std::vector<const Real*> outputs_;
};

/// Reads one struct of outputs for each lane.
template <class Named, class Real>
class NamedRows {
public:
    explicit NamedRows(const Real* const* outputs) { std::copy_n(outputs, size, rows_); }

    LARMOR_INLINE Named operator()(int lane) const { return named<Named>(OutputsOfLane<Real>{rows_, lane}); }

private:
    static constexpr int size = sizeof(Named) / sizeof(Real);

    const Real* rows_[size]{};
};

}  // namespace larmor
