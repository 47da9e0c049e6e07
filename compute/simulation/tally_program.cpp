#include "simulation/tally_program.h"

#include <cmath>

namespace larmor {
namespace {

/// As `entryOf` reads them. An axis comes in the unit that is shown, or as the logarithm of that.
Program compileTallies(const Observatory& observatory, ParticleFormulas& formulas,
                       std::span<const model::Tally> tallies, NodeId stop, bool ownTimes) {
    std::vector<Observatory::Output> outputs{{stop, ownTimes}};
    for (const model::Tally& tally : tallies) {
        for (const model::Tally::Axis& axis : tally.axes) {
            const Symbol shown = (axis.like ? observatory.toShown(*axis.like) : 1) * Symbol{formulas.graph, axis.of};
            outputs.push_back({axis.logarithmic ? shown.of(Op::Log10).id : shown.id, ownTimes || tally.wall >= 0});
        }
        outputs.resize(outputs.size() + tallyAxisLimit - tally.axes.size());
        outputs.push_back({tally.weight, ownTimes || tally.wall >= 0});
    }
    return observatory.compile(formulas, outputs);
}

}  // namespace

TallyProgram::TallyProgram(const Model& model, const Plan& plan, const Observatory& observatory,
                           ParticleFormulas formulas, std::vector<model::Tally> tallies, NodeId stop)
    : tallies_(std::move(tallies)),
      lengthScale_(plan.scaling.lengthScale),
      program_(compileTallies(observatory, formulas, tallies_, stop, plan.ownTimes)),
      code_{program_.code(),
            {.tallies = int(tallies_.size()), .stops = stop != Graph::zero, .timedCount = program_.code().timedCount}} {
    for (const Population& source : model.sources) parameters_.push_back(observatory.parametersFor(source));
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
        if (tallies_[i].wall >= 0) code_.shape.atWalls |= 1U << i;
    }
}

bool TallyProgram::survivesFloat32(const Model& model, std::span<const Probe> probes, double time) const {
    const auto fits = [](double value) { return !std::isnormal(value) || std::abs(std::log10(std::abs(value))) < 35; };
    const std::size_t outputs = code_.program.outputs.size();
    for (const Population& source : model.sources) {
        ProgramCoefficients coefficients = coefficientsFor(source);
        if (!std::ranges::all_of(coefficients.fixed(), fits)) return false;
        std::vector<double> timed, errors(outputs), sizes(outputs);
        coefficients.appendTimed(time, timed);
        const std::vector<float> roughlyTimed(timed.begin(), timed.end());
        const Interpreter<double> exactly(code_.program, coefficients.fixed());
        const Interpreter<float> roughly(code_.program, coefficients.fixed());
        for (const auto& [p, index] : probes) {
            if (index != source.spec.index) continue;
            const Vec3d place = (1 / lengthScale_) * p.x;
            const double* exact = exactly.at(place, timed.data(), {p.u});
            const float* rough = roughly.at(convert<float>(place), roughlyTimed.data(), {convert<float>(p.u)});
            for (std::size_t i = 0; i < outputs; ++i) {
                if (!std::isfinite(exact[i])) continue;
                errors[i] += std::abs(rough[i] - exact[i]);
                sizes[i] += std::abs(exact[i]);
            }
        }
        constexpr double tolerance = 1e-3;
        if (!std::ranges::equal(errors, sizes, [](double error, double size) { return error <= tolerance * size; }))
            return false;
    }
    return true;
}

}  // namespace larmor
