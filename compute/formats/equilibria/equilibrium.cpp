#include "formats/equilibria/equilibrium.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernel/math/constants.h"
#include "maps/spline.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr double radiansPerTurn = 2 * constants::pi;

PlanePoint nodeOf(const Geqdsk& file, std::size_t index) {
    const std::size_t row = index / file.r.nodes;
    return {file.r.first + file.r.step * double(index % file.r.nodes), file.z.first + file.z.step * double(row)};
}

const char* senseOf(double sign) {
    return sign < 0 ? "clockwise" : "anticlockwise";
}

/// Works the equilibrium out in steps. Until the last, its flux is the file's own ψ.
class Builder {
public:
    Builder(const Geqdsk& file, const std::string& name, ImportReport& report)
        : file_(file), name_(name), report_(report), plasma_(profileOf(file.boundary)) {
        for (const double psi : file.psi) nodes_.values.push_back({psi, 0, 0});
        result_.grid = std::make_shared<Grid>(splineThrough(nodes_));
    }

    Equilibrium build(const EquilibriumOptions& options) {
        findEdge();
        findAxis();
        mendRoughBoundary();
        compareWithHeader();
        const double factor = fluxFactor(options);
        const double own = file_.f.front() < 0 ? -1 : 1;
        fillNodes(factor, options.toroidalSign == 0 ? 1 : options.toroidalSign * own);
        if (options.toroidalSign == 0)
            report_.assume(fmt::format("The toroidal field runs {} from above, as the sign of F says.", senseOf(own)),
                           "Bt_sign");
        result_.grid = std::make_shared<Grid>(splineThrough(nodes_));
        result_.fluxOnAxis *= factor;
        result_.fluxAtEdge *= factor;
        result_.limiter = profileOf(file_.limiter);
        report_.facts.push_back(fmt::format("The magnetic axis is at R = {:.4f} m, Z = {:.4f} m, where Bφ = {:.5g} T.",
                                            result_.axis.r, result_.axis.z,
                                            result_.sample(result_.axis).y / result_.axis.r));
        report_.facts.push_back(fmt::format("The limiter has {}{}.", counted(std::ssize(file_.limiter), "point"),
                                            result_.limiter != nullptr ? "" : ", so it cannot be a wall"));
        const auto isBeyond = [](double place, const MapAxis& axis) {
            return place < axis.first - edgeSlack * axis.step || place > axis.last() + edgeSlack * axis.step;
        };
        if (std::ranges::any_of(file_.limiter,
                                [&](const PlanePoint& p) { return isBeyond(p.r, file_.r) || isBeyond(p.z, file_.z); }))
            report_.facts.emplace_back(
                "Part of the limiter lies off the grid. A particle that heads there is lost at the grid's edge, and is "
                "in no wall's count.");
        return result_;
    }

private:
    double psiAt(const PlanePoint& point) const { return result_.sample(point).x; }

    bool encloses(const PlanePoint& point) const {
        return plasma_ == nullptr || plasma_->signedDistance(point.r, point.z) < 0;
    }

    void findEdge() {
        std::vector<double>& along = boundaryFlux_;
        for (const PlanePoint& point : plasma_ != nullptr ? file_.boundary : Outline()) {
            if (const double psi = psiAt(point); !std::isnan(psi)) along.push_back(psi);
        }
        std::ranges::sort(along);
        if (!along.empty()) {
            result_.fluxAtEdge = along[along.size() / 2];
        } else {
            const double middle = psiAt(file_.axis);
            const bool swapped = std::abs(file_.psiEdge - middle) < std::abs(file_.psiAxis - middle);
            result_.fluxAtEdge = swapped ? file_.psiAxis : file_.psiEdge;
            report_.assume(
                "The file has no boundary, so the plasma is wherever ψ lies between the header's two values.");
        }
    }

    /// Among its eight neighbours. A rough boundary takes in nodes that are further from the edge's ψ than the axis is.
    bool isExtreme(std::size_t node) const {
        const std::size_t width = file_.r.nodes, column = node % width;
        if (column == 0 || column + 1 == width || node < width || node + width >= file_.psi.size()) return false;
        int above = 0, below = 0;
        for (const std::size_t row : {node - width, node, node + width}) {
            for (const std::size_t other : {row - 1, row, row + 1}) {
                above += int(file_.psi[other] > file_.psi[node]);
                below += int(file_.psi[other] < file_.psi[node]);
            }
        }
        return above == 0 || below == 0;
    }

    /// Where ψ varies along the boundary, the header's edge is believed if it lies in that range, and is traced.
    void mendRoughBoundary() {
        if (boundaryFlux_.empty()) return;
        const double low = boundaryFlux_.front(), high = boundaryFlux_.back();
        const double spread = (high - low) / std::abs(result_.fluxAtEdge - result_.fluxOnAxis);
        if (spread < 0.05) return;
        for (const double stated : {file_.psiAxis, file_.psiEdge}) {
            if (low <= stated && stated <= high &&
                std::abs(stated - result_.fluxOnAxis) > 0.3 * std::abs(result_.fluxAtEdge - result_.fluxOnAxis))
                result_.fluxAtEdge = stated;
        }
        plasma_ = profileOf(result_.surface(1));
        report_.assume(
            fmt::format("The boundary follows ψ only to {:.2g}%, so the plasma is taken to end at ψ = {:.4g}.",
                        100 * spread, result_.fluxAtEdge));
    }

    /// The extreme of ψ inside the boundary, from the best node by Newton's method.
    void findAxis() {
        PlanePoint axis = file_.axis;
        double deepest = 0;
        for (std::size_t i = 0; i < file_.psi.size() && plasma_ != nullptr; ++i) {
            const double depth = std::abs(file_.psi[i] - result_.fluxAtEdge);
            if (depth > deepest && isExtreme(i) && encloses(nodeOf(file_, i)))
                std::tie(deepest, axis) = std::pair(depth, nodeOf(file_, i));
        }
        for (int i = 0; i < 20; ++i) {
            const auto psi = [&](int byR, int byZ) { return result_.sample(axis, {byR, byZ, 0}).x; };
            const double u = psi(1, 0), v = psi(0, 1), uu = psi(2, 0), uv = psi(1, 1), vv = psi(0, 2);
            const double determinant = uu * vv - uv * uv;
            axis.r -= file_.r.step * std::clamp((vv * u - uv * v) / determinant, -1.0, 1.0);
            axis.z -= file_.z.step * std::clamp((uu * v - uv * u) / determinant, -1.0, 1.0);
        }
        result_.axis = axis;
        result_.fluxOnAxis = psiAt(axis);
        const double span = std::abs(result_.fluxAtEdge - result_.fluxOnAxis);
        if (!(span > 0) || !encloses(axis))
            throw InputError({name_}, "ψ has no extreme inside the plasma's boundary, so there is no magnetic axis");
    }

    void compareWithHeader() {
        const double span = std::abs(result_.fluxAtEdge - result_.fluxOnAxis);
        if (std::max(std::abs(file_.psiAxis - result_.fluxOnAxis), std::abs(file_.psiEdge - result_.fluxAtEdge)) >
            0.02 * span) {
            report_.facts.push_back(
                fmt::format("The header gives ψ as {:.4g} on the axis and {:.4g} at the edge. The array has {:.4g} and "
                            "{:.4g}, and is used.",
                            file_.psiAxis, file_.psiEdge, result_.fluxOnAxis, result_.fluxAtEdge));
        }
    }

    /// The current inside the edge by Ampère's law, if ψ is per radian.
    double enclosedCurrent() const {
        const Outline loop = result_.surface(0.995);
        double circulation = 0;
        for (std::size_t i = 0; i < loop.size(); ++i) {
            const PlanePoint &from = loop[i], &to = loop[(i + 1) % loop.size()];
            const PlanePoint middle{(from.r + to.r) / 2, (from.z + to.z) / 2};
            const double byR = result_.sample(middle, {1, 0, 0}).x / file_.r.step;
            const double byZ = result_.sample(middle, {0, 1, 0}).x / file_.z.step;
            circulation += (byZ * (to.r - from.r) - byR * (to.z - from.z)) / middle.r;
        }
        return std::abs(circulation) / constants::vacuumPermeability;
    }

    /// From the file's ψ to R·Aφ, which falls outward where the current runs anticlockwise.
    double fluxFactor(const EquilibriumOptions& options) {
        const double enclosed = enclosedCurrent();
        const double ratio = enclosed / std::abs(file_.current);
        const bool whole =
            options.psiPerTurn != 0 ? options.psiPerTurn == 1 : std::abs(ratio / radiansPerTurn - 1) < 0.3;
        const double size = whole ? 1 / radiansPerTurn : 1;
        const std::string evidence =
            fmt::format("Ampère's law round the edge then gives {}, and the header {}.",
                        withPrefix(size * enclosed, "A"), withPrefix(std::abs(file_.current), "A"));
        if (options.psiPerTurn != 0) {
            report_.facts.push_back("The scene gives the unit of ψ. " + evidence);
        } else {
            report_.assume(fmt::format("ψ is in {}. {}{}", whole ? "Wb" : "Wb/rad", evidence,
                                       std::abs(size * ratio - 1) < 0.3 ? "" : " These do not agree."),
                           "psi_unit");
        }
        const double sign = options.currentSign != 0 ? options.currentSign : file_.current < 0 ? -1 : 1;
        if (options.currentSign == 0)
            report_.assume(fmt::format("The plasma current runs {} from above, as the sign of Ip says.", senseOf(sign)),
                           "Ip_sign");
        return -sign * std::copysign(size, result_.fluxAtEdge - result_.fluxOnAxis);
    }

    void fillNodes(double fluxFactor, double toroidalFactor) {
        Grid profile{1, {file_.r.nodes, 1, 1}};
        for (const double f : file_.f) profile.values.push_back({f, 0, 0});
        const GridLookup f{std::make_shared<Grid>(splineThrough(profile))};
        for (std::size_t i = 0; i < file_.psi.size(); ++i) {
            const double flux = (file_.psi[i] - result_.fluxOnAxis) / (result_.fluxAtEdge - result_.fluxOnAxis);
            // Beyond an X-point ψ has the plasma's values again.
            const double outward = encloses(nodeOf(file_, i)) ? flux : 1 + std::abs(flux - 1);
            nodes_.values[i] = {fluxFactor * file_.psi[i],
                                toroidalFactor * f.at({std::clamp(outward, 0.0, 1.0) * (file_.r.nodes - 1), 0, 0}).x,
                                outward};
        }
    }

    const Geqdsk& file_;
    const std::string& name_;
    ImportReport& report_;
    const Profile* plasma_;
    std::vector<double> boundaryFlux_;  ///< sorted
    Grid nodes_{2, {file_.r.nodes, file_.z.nodes, 1}};
    Equilibrium result_{file_.r, file_.z};
};

}  // namespace

Vec3d Equilibrium::sample(const PlanePoint& point, const Orders& orders) const {
    return GridLookup{grid}.at({(point.r - r.first) / r.step, (point.z - z.first) / z.step, 0}, orders);
}

/// Along rays from the axis, up to where the flux is reached or, at an X-point, stops rising.
Outline Equilibrium::surface(double flux) const {
    constexpr int rays = 180;
    Outline outline;
    for (int ray = 0; ray < rays; ++ray) {
        const double cosine = std::cos(ray * radiansPerTurn / rays), sine = std::sin(ray * radiansPerTurn / rays);
        const auto along = [&](double distance) {
            return PlanePoint{axis.r + distance * cosine, axis.z + distance * sine};
        };
        double reached = 0, last = 0;
        for (double stride = std::max(r.step, z.step) / 2; stride > 1e-4 * r.step;) {
            const double next = (sample(along(reached + stride)).x - fluxOnAxis) / (fluxAtEdge - fluxOnAxis);
            if (next < flux && next > last) {
                reached += stride;
                last = next;
            } else {
                stride /= 2;
            }
        }
        outline.push_back(along(reached));
    }
    return outline;
}

Equilibrium equilibriumOf(const Geqdsk& file, const EquilibriumOptions& options, const std::string& name,
                          ImportReport& report) {
    return Builder(file, name, report).build(options);
}

}  // namespace larmor
