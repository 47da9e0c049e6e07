#pragma once

#include <vector>

namespace larmor {

/// The planes on which a table's rows lie along one coordinate, in the table's own unit.
class TableAxis {
public:
    /// `distinct` is sorted. Values no more than `tolerance` apart lie on one plane.
    TableAxis(const std::vector<double>& distinct, double tolerance);

    const std::vector<double>& planes() const { return planes_; }
    std::size_t size() const { return planes_.size(); }
    double span() const { return planes_.back() - planes_.front(); }
    double smallestGap() const;

    /// The nearest.
    std::size_t planeOf(double value) const;

    /// How far the worst plane is from its place on an even axis, in steps.
    double unevenness() const;

    /// Whether rounding or noise explains the unevenness.
    bool isEven() const;

private:
    std::vector<double> planes_;
    double planesPerUnit_ = 0;
};

/// Sorted.
std::vector<double> distinctValues(const std::vector<double>& values);

/// The widest gap in `distinct` that is noise rather than a step; 0 if there is none.
double noiseIn(const std::vector<double>& distinct);

}  // namespace larmor
