#include "maps/grid_sampling.h"

namespace larmor {

template <class Real>
void GridLookup::sample(const Vec3<Real>& point, Real* results) const {
    sampleGrid<Real>(*this, {&point.x, &point.y, &point.z}, 1, results, 1);
}

template void GridLookup::sample(const Vec3<float>&, float*) const;
template void GridLookup::sample(const Vec3<double>&, double*) const;

GridSample<double> GridLookup::at(const Vec3d& point) const {
    std::array<double, gridOutputs> results{};
    sample(point, results.data());
    return {{results[0], results[1], results[2]}, results[3], results[4]};
}

}  // namespace larmor
