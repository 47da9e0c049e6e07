#include "maps/periodic_axis.h"

#include "kernel/math/constants.h"

namespace larmor {

MapAxis periodicAxis(double start, int periods, int cells) {
    const double step = 2 * constants::pi / periods / cells;
    return {Coordinate::Phi, start - periodOverlap * step, step, cells + 2 * periodOverlap + 1};
}

Grid withOverlap(const Grid& grid, int axis, int cells) {
    Grid wider{grid.rank, grid.nodes};
    wider.nodes[axis] = cells + 2 * periodOverlap + 1;
    std::size_t inner = 1;
    for (int i = 0; i < axis; ++i) inner *= grid.nodes[i];
    wider.values.reserve(grid.values.size() / grid.nodes[axis] * wider.nodes[axis]);
    for (std::size_t slab = 0; slab < grid.values.size(); slab += inner * grid.nodes[axis]) {
        for (int plane = 0; plane < wider.nodes[axis]; ++plane) {
            const Vec3d* first = &grid.values[slab + inner * ((plane + (cells - 1) * periodOverlap) % cells)];
            wider.values.insert(wider.values.end(), first, first + inner);
        }
    }
    return wider;
}

}  // namespace larmor
