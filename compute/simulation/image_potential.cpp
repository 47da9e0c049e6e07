#include "simulation/image_potential.h"

#include <algorithm>

#include "maps/grid.h"
#include "solvers/coulomb_sums.h"

namespace larmor {
namespace {

/// The polynomial through up to four nodes round each node of a finer axis.
struct Stencil {
    int first;
    std::array<double, 4> weights;
};

std::vector<Stencil> stencilsOf(int fine, double spare, int coarse, int reach) {
    std::vector<Stencil> stencils;
    for (int node = 0; node < fine; ++node) {
        const double at = (node - spare) * (coarse - 1) / (fine - 1 - 2 * spare);
        Stencil& stencil = stencils.emplace_back(std::clamp(int(at) + 1 - reach / 2, 0, coarse - reach));
        for (int i = 0; i < reach; ++i) {
            stencil.weights[i] = 1;
            for (int j = 0; j < reach; ++j) stencil.weights[i] *= j == i ? 1 : (at - stencil.first - j) / (i - j);
        }
    }
    return stencils;
}

/// Interpolates values from the coarse lattice to the fine one or, `down`, shares charges out the other way.
std::vector<double> between(const ChargeFrame& frame, const GridShape& coarse, bool down, std::vector<double> values) {
    const GridShape fine = frame.shape;
    const std::array fines{fine.x, fine.y, fine.z}, coarses{coarse.x, coarse.y, coarse.z};
    const int reach = down ? 2 : 4;
    for (std::size_t axis = 0, stride = 1; axis < 3; stride *= (down ? coarses : fines)[axis++]) {
        const std::size_t from = (down ? fines : coarses)[axis], to = (down ? coarses : fines)[axis];
        const std::vector<Stencil> stencils =
            stencilsOf(fines[axis], channelOf(frame.spare, int(axis)), coarses[axis], reach);
        std::vector<double> result(values.size() / from * to);
        for (std::size_t slab = 0; slab < values.size() / from / stride; ++slab) {
            for (std::size_t node = 0; node < stencils.size(); ++node) {
                for (int k = 0; k < reach; ++k) {
                    const std::size_t other = stencils[node].first + k;
                    const double* in = &values[(slab * from + (down ? node : other)) * stride];
                    double* out = &result[(slab * to + (down ? other : node)) * stride];
                    for (std::size_t i = 0; i < stride; ++i) out[i] += stencils[node].weights[k] * in[i];
                }
            }
        }
        values = std::move(result);
    }
    return values;
}

/// With cells as nearly cubes as so few allow.
GridShape latticeOf(const ChargeFrame& frame) {
    constexpr int mostNodes = 900, fewestAlong = 4;
    const GridShape fine = frame.shape;
    const Vec3d size{fine.x * frame.cell.x, fine.y * frame.cell.y, fine.z * frame.cell.z};
    for (double spacing = length(size) / 128;; spacing *= 1.1) {
        const auto along = [&](double extent, int most) {
            return std::clamp(int(extent / spacing) + 1, fewestAlong, most);
        };
        const GridShape coarse{along(size.x, fine.x), along(size.y, fine.y), along(size.z, fine.z)};
        if (coarse.size() <= mostNodes) return coarse;
    }
}

/// In the frame's cells. The lattice spans all but the spare ones.
Vec3d cellsOfNode(int index, const GridShape& lattice, const ChargeFrame& frame) {
    const Vec3<int> node = lattice.nodeAt(index);
    const auto along = [](int own, int coarse, int fine, double spare) {
        return spare + (fine - 1 - 2 * spare) * own / (coarse - 1);
    };
    return {along(node.x, lattice.x, frame.shape.x, frame.spare.x),
            along(node.y, lattice.y, frame.shape.y, frame.spare.y),
            along(node.z, lattice.z, frame.shape.z, frame.spare.z)};
}

double interpolated(std::span<const float> values, const GridShape& shape, const Vec3d& at) {
    const Vec3<int> node = convert<int>(at);
    const Vec3d share = at - convert<double>(node);
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const int i = corner % 2, j = corner / 2 % 2, k = corner / 4;
        sum += (i != 0 ? share.x : 1 - share.x) * (j != 0 ? share.y : 1 - share.y) * (k != 0 ? share.z : 1 - share.z) *
               values[shape.indexOf(node.x + i, node.y + j, node.z + k)];
    }
    return sum;
}

}  // namespace

std::vector<float> addImagePotential(const ImageCharges& images, const ChargeFrame& frame, const ChargeFrame& wide,
                                     const PoissonProblem& problem, std::span<const unsigned long long> sums,
                                     std::span<float> potential) {
    const GridShape fine = frame.shape, coarse = latticeOf(frame);
    const Vec3d last = convert<double>(Vec3<int>{fine.x - 1, fine.y - 1, fine.z - 1});
    const auto inProblem = [&](const Vec3d& cells) {
        return Vec3d{cells.x * problem.cell.x, cells.y * problem.cell.y, cells.z * problem.cell.z};
    };
    std::vector<double> values(fine.size());
    // At -O1, GCC cannot inline this function through a pointer.
    std::ranges::transform(sums.first(values.size()), values.begin(), [](auto sum) { return chargeOf(sum); });
    Charges charges{.values = between(frame, coarse, true, std::move(values))};
    std::vector<Vec3d> lattice;
    for (int i = 0; i < coarse.size(); ++i) {
        const Vec3d cells = cellsOfNode(i, coarse, frame);
        charges.places.push_back(inProblem(cells));
        lattice.push_back(frame.toScene(cells));
    }
    const std::vector<Vec3d>& nodes = images.nodes();
    std::vector<double> atNodes(nodes.size() + targetsInATile);
    for (std::size_t first = 0; first < nodes.size(); first += targetsInATile) {
        std::vector<Vec3d> targets;
        for (std::size_t i = first; i < std::min(first + targetsInATile, nodes.size()); ++i)
            targets.push_back(inProblem(frame.toCells(nodes[i])));
        addCoulombSums(charges, false, targets, std::span(atNodes).subspan(first, targetsInATile));
    }
    atNodes.resize(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Vec3d at = frame.toCells(nodes[i]);
        if (at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < last.x && at.y < last.y && at.z < last.z)
            atNodes[i] = interpolated(potential, fine, at);
    }
    const GridShape wideLattice = latticeOf(wide);
    for (int i = 0; i < wideLattice.size(); ++i) lattice.push_back(wide.toScene(cellsOfNode(i, wideLattice, wide)));
    const std::vector<double> both = images.potentialsAt(std::move(lattice), atNodes);
    const auto split = both.begin() + coarse.size();
    const std::vector<double> induced = between(frame, coarse, false, {both.begin(), split});
    for (std::size_t i = 0; i < induced.size(); ++i) potential[i] += float(induced[i]);
    const std::vector<double> around = between(wide, wideLattice, false, {split, both.end()});
    return {around.begin(), around.end()};
}

}  // namespace larmor
