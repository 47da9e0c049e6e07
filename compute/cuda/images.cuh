#pragma once

#include "kernel/picture/splat.h"

namespace larmor {

struct DeviceImage {
    DensityCell* cells;

    __device__ void add(int cell, DensityCell value) const { atomicAdd(cells + cell, value); }
    __device__ void raiseHigh(int cell, unsigned value) const {
        atomicMax(reinterpret_cast<unsigned*>(cells + cell) + 1, value);
    }
};

/// Draws each particle as a push kernel leaves it.
struct Painter {
    SplatSpec spec;
    DeviceImage image;

    template <class Real>
    __device__ __forceinline__ void operator()(Count id, const Particle<Real>& p) const {
        Speck::of(p, Status::Alive, id, spec).addTo(image, spec.coloring);
    }
};

/// An image behind a block's own copies of the first cells that the block meets. Adds to one cell of device memory
/// take turns, at a fiftieth of the usual rate, and the cells of a beam are sure to be among the first.
struct BlockImage {
    static constexpr int slotBits = 9;
    static constexpr int slots = 1 << slotBits;
    static constexpr int vacant = -1;

    /// In shared memory, which has no fast 64-bit add.
    struct Table {
        int cell[slots];
        unsigned low[slots], high[slots];
    };

    Table& table;
    DeviceImage image;

    __device__ void open() const {
        for (auto i = int(threadIdx.x); i < slots; i += int(blockDim.x)) {
            table.cell[i] = vacant;
            table.low[i] = table.high[i] = 0;
        }
        __syncthreads();
    }

    __device__ void add(int cell, DensityCell value) const {
        const unsigned slot = slotOf(cell);
        if (!holds(slot, cell)) return image.add(cell, value);
        atomicAdd(table.low + slot, unsigned(value));
        atomicAdd(table.high + slot, unsigned(value >> 32));
    }

    __device__ void raiseHigh(int cell, unsigned value) const {
        const unsigned slot = slotOf(cell);
        if (!holds(slot, cell)) return image.raiseHigh(cell, value);
        atomicMax(table.high + slot, value);
    }

    __device__ void close(bool bySource) const {
        __syncthreads();
        for (auto i = int(threadIdx.x); i < slots; i += int(blockDim.x)) {
            if (table.cell[i] == vacant) continue;
            image.add(table.cell[i], DensityCell(bySource ? 0 : table.high[i]) << 32 | table.low[i]);
            if (bySource) image.raiseHigh(table.cell[i], table.high[i]);
        }
    }

    __device__ static unsigned slotOf(int cell) { return unsigned(cell) * 0x9E3779B9U >> (32 - slotBits); }

    __device__ bool holds(unsigned slot, int cell) const {
        int owner = *static_cast<volatile int*>(table.cell + slot);
        if (owner == vacant) owner = atomicCAS(table.cell + slot, vacant, cell);
        return owner == vacant || owner == cell;
    }
};

}  // namespace larmor
