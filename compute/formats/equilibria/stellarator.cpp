#include "formats/equilibria/stellarator.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "formats/equilibria/section_sampler.h"
#include "kernel/math/constants.h"
#include "kernel/math/random.h"
#include "maps/outline.h"
#include "maps/periodic_axis.h"
#include "maps/spline.h"
#include "support/text.h"

namespace larmor {
namespace {

constexpr int surveyCuts = 48, surveyPoints = 128;  // in a period, and round each cut
constexpr int cellsBeyondEdge = 6;                  // that have a B; the outermost two only serve the spline

[[noreturn]] void refuseCrossedSurfaces(const std::string& name, double phi) {
    throw InputError({name}, fmt::format("the flux surfaces cross each other or the z axis at φ = {:.3g} deg, so this "
                                         "is no equilibrium; see whether VMEC converged",
                                         phi * 180 / constants::pi));
}

struct EdgeSurvey {
    Outline points;  ///< of all cuts
    double volume = 0, meanArea = 0;
    double topSpeed = 0;  ///< at which the edge moves along its normal as φ goes on, in m/rad
};

EdgeSurvey surveyEdge(const Vmec& file, const std::string& name) {
    EdgeSurvey survey;
    const bool anticlockwise = CrossSection(file, 0).pointAt(1).jacobian() > 0;
    for (int cut = 0; cut < surveyCuts; ++cut) {
        const double phi = 2 * constants::pi / file.periods * cut / surveyCuts;
        const CrossSection section(file, phi);
        for (int i = 0; i < surveyPoints; ++i) {
            const CrossSection::Label label = std::polar(1.0, 2 * constants::pi * i / surveyPoints);
            const CrossSection::Point point = section.pointAt(label);
            const double sense = anticlockwise ? 1 : -1, r = point.place.real();
            if (!(sense * point.jacobian() > 0 && r > 0)) refuseCrossedSurfaces(name, phi);
            survey.points.push_back({r, point.place.imag()});
            // Green's theorem.
            const double strip = sense * r * point.byTheta.imag() * 2 * constants::pi / (surveyCuts * surveyPoints);
            survey.meanArea += strip;
            survey.volume += constants::pi * r * strip;
            survey.topSpeed =
                std::max(survey.topSpeed, std::abs((section.driftAt(label) * std::conj(point.outward())).real()));
        }
    }
    if (!(survey.meanArea > 0 && survey.volume > 0)) refuseCrossedSurfaces(name, 0);
    return survey;
}

/// Square cells in (r, z), and planes so close that the edge moves by about one cell from each to the next.
std::array<int, 3> nodesFor(const Vmec& file, const PlanePoint& size, double topSpeed) {
    constexpr double mostNodes = 600'000, mostAcross = 200, planesPerWave = 4;
    int harmonics = 1;
    for (const FourierMode& mode : file.toroidal.modes())
        harmonics = std::max(harmonics, std::abs(mode.n) / file.periods);
    for (double cell = std::max(size.r, size.z) / mostAcross;; cell *= 1.01) {
        const auto over = [&](double span) { return std::ceil(span / cell) + 2 * cellsBeyondEdge + 1; };
        const double around =
            std::ceil(std::max(2 * constants::pi / file.periods * topSpeed / cell, planesPerWave * harmonics));
        if (over(size.r) * (around + 2 * periodOverlap + 1) * over(size.z) <= mostNodes)
            return {int(over(size.r)), int(around), int(over(size.z))};
    }
}

MapAxis axisRound(Coordinate along, double low, double high, int nodes) {
    const int margin = std::min(cellsBeyondEdge, nodes / 3);
    const double step = (high - low) / (nodes - 1 - 2 * margin);
    return {along, low - margin * step, step, nodes};
}

/// Linear interpolation errs by an eighth of the second differences.
bool servesNearEdge(const Grid& flux) {
    constexpr double mostUnder = 0.004, mostOver = 0.02;  // which the margins of centre_walls.h allow for
    const std::array<std::size_t, 3> strides{1, std::size_t(flux.nodes[0]), std::size_t(flux.nodes[0]) * flux.nodes[1]};
    for (std::size_t i = strides[2]; i + strides[2] < flux.values.size(); ++i) {
        const std::size_t plane = i / strides[1] % flux.nodes[1];
        if (std::abs(flux.values[i].x - 1) > 0.05 || plane == 0 || int(plane) == flux.nodes[1] - 1) continue;
        double over = 0, under = 0;
        for (const std::size_t stride : strides) {
            const double error = (flux.values[i - stride].x - 2 * flux.values[i].x + flux.values[i + stride].x) / 8;
            (error > 0 ? over : under) += std::abs(error);
        }
        if (!(over < mostOver && under < mostUnder)) return false;
    }
    return true;
}

/// `reach` is how far beyond the edge B is continued.
void fillGrids(Stellarator& plasma, double reach, const std::string& name, const ImportProgress& progress) {
    const MapAxis &r = plasma.field.axes[0], &phi = plasma.field.axes[1], &z = plasma.field.axes[2];
    const int around = cellsInPeriod(phi);
    Grid field{3, {r.nodes, around, z.nodes}, std::vector<Vec3d>(std::size_t(r.nodes) * around * z.nodes)};
    Grid flux = field;
    const auto fillPlane = [&](int j) {
        SectionSampler sampler(CrossSection(*plasma.series, j * phi.step), std::max(r.step, z.step), reach);
        for (int k = 0; k < z.nodes; ++k) {
            for (int i = 0; i < r.nodes; ++i) {
                const auto sample = sampler.at({r.first + i * r.step, z.first + k * z.step});
                if (!sample) refuseCrossedSurfaces(name, j * phi.step);
                const std::size_t node = i + std::size_t(r.nodes) * (j + around * k);
                field.values[node] = sample->field;
                flux.values[node].x = sample->flux;
            }
        }
    };
    constexpr int batch = 32;
    for (int first = 0; first < around; first += batch) {
        progress(double(first) / around);
        tbb::parallel_for(first, std::min(first + batch, around), fillPlane);
    }
    plasma.field.grid = std::make_shared<Grid>(narrowed(splineThrough(withOverlap(field, 1, around))));
    plasma.flux = std::make_shared<Grid>(narrowed(splineThrough(withOverlap(flux, 1, around))));
    plasma.roughFlux = std::make_shared<Grid>(narrowed(withOverlap(flux, 1, around)));
    if (!servesNearEdge(*plasma.roughFlux)) plasma.roughFlux = plasma.flux;
}

struct GridErrors {
    static constexpr int trials = 400;

    double median, worst;  ///< as shares of B
    double flux;           ///< the worst in s
};

/// The series need no inversion, so they test that as well as the splines.
GridErrors errorsAgainstSeries(const Stellarator& plasma) {
    constexpr int trials = GridErrors::trials;
    FieldMap flux = plasma.field;
    flux.grid = plasma.flux;
    flux.cylindrical = false;
    ParticleRandom random(1, 0, 0);
    std::vector<double> errors;
    double fluxError = 0;
    for (int i = 0; i < trials; ++i) {
        const double s = (i + 1.0) / trials, theta = 2 * constants::pi * random(), phi = 2 * constants::pi * random();
        const Vec3d point = plasma.pointAt(s, theta, phi);
        const Vec3d exact =
            turnedAboutZ(CrossSection(*plasma.series, phi).fieldAt(std::polar(std::sqrt(s), theta)), phi);
        const double error = length(plasma.field.at(point) - exact) / length(exact);
        errors.push_back(std::isnan(error) ? HUGE_VAL : error);
        fluxError = std::max(fluxError, std::abs(flux.at(point).x - s));
    }
    std::ranges::sort(errors);
    return {errors[trials / 2], errors.back(), fluxError};
}

}  // namespace

Vec3d Stellarator::pointAt(double s, double theta, double phi) const {
    return turnedAboutZ({series->r.at(s, theta, phi), 0, series->z.at(s, theta, phi)}, phi);
}

Stellarator stellaratorOf(Vmec file, const std::optional<std::array<int, 3>>& nodes, const std::string& name,
                          ImportReport& report, const ImportProgress& progress) {
    const int periods = file.periods;
    const EdgeSurvey edge = surveyEdge(file, name);
    Stellarator plasma{.periods = periods,
                       .series = std::make_shared<Vmec>(std::move(file)),
                       .field = {.cylindrical = true, .periods = periods},
                       .volume = edge.volume,
                       .majorRadius = edge.volume / edge.meanArea / (2 * constants::pi),
                       .minorRadius = std::sqrt(edge.meanArea / constants::pi)};
    if (!(length(CrossSection(*plasma.series, 0).fieldAt(0)) > 0))
        throw InputError({name}, "bsupvmnc: the field is 0 on the magnetic axis");
    const auto [low, high] = boxRound(edge.points);
    const auto mapOn = [&, &low = low, &high = high](int across, int around, int up) {
        if (double(across) * (around + 2 * periodOverlap + 1) * up > double(mapNodeLimit))
            throw InputError({name}, "the grid is past the limit of " + counted(mapNodeLimit, "node"));
        const std::vector<MapAxis>& axes =
            plasma.field.axes = {axisRound(Coordinate::R, low.r, high.r, across), periodicAxis(0, periods, around),
                                 axisRound(Coordinate::Z, low.z, high.z, up)};
        fillGrids(plasma, cellsBeyondEdge * std::max({axes[0].step, axes[2].step, edge.topSpeed * axes[1].step}), name,
                  progress);
        return errorsAgainstSeries(plasma);
    };
    const auto [across, around, up] =
        nodes ? *nodes : nodesFor(*plasma.series, {high.r - low.r, high.z - low.z}, edge.topSpeed);
    GridErrors errors = mapOn(across, around, up);
    // Outer surfaces may have detail that only three times as many nodes resolve.
    constexpr double tolerated = 1e-3;
    if (!nodes && errors.worst > tolerated) errors = mapOn(across * 7 / 4, around, up * 7 / 4);
    plasma.chart = chartOf(*plasma.series);
    report.facts.push_back(fmt::format("The major radius is {}, the minor radius {} and the volume {:.4g} m³.",
                                       withPrefix(plasma.majorRadius, "m"), withPrefix(plasma.minorRadius, "m"),
                                       plasma.volume));
    report.facts.push_back(fmt::format(
        "Against the Fourier series, the grid's error in B is {:.2g}% in the median and {:.2g}% at worst, and in s "
        "{:.2g} at worst, at {} in the plasma.",
        100 * errors.median, 100 * errors.worst, errors.flux, counted(GridErrors::trials, "random point")));
    return plasma;
}

}  // namespace larmor
