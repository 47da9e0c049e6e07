#include "simulation/births.h"

#include <algorithm>
#include <numeric>

#include "kernel/births/birth.h"

namespace larmor {
namespace {

Count quotaOf(const Model& model, const Population& source, Count size) {
    constexpr Count fewest = 16;
    const Count count = source.spec.range.count;
    return std::min(count, std::max(fewest, Count(double(size) * double(count) / double(model.particles()))));
}

}  // namespace

Births::Births(const Model& model) {
    for (const Population& source : model.sources) {
        std::optional<FrozenProgram>& frozen = fields_.emplace_back();
        if (!source.spec.needsField()) continue;
        Graph graph = model.field.graph;
        const VectorNode& at = source.density.position;
        const auto atBirth = [&](int i) {
            return substitute(graph, model.field.components[i],
                              {{Graph::time, Graph::delay}, {Graph::x, at[0]}, {Graph::y, at[1]}, {Graph::z, at[2]}});
        };
        Birthplace<NodeId> place{.density = source.density.node};
        if (source.spec.position.mapped) place.position = {at[0], at[1], at[2]};
        if (source.spec.velocity.aboutField) place.magnetic = {atBirth(3), atBirth(4), atBirth(5)};
        const Program program(std::move(graph), int(model.parameters.size()), place);
        const ProgramCoefficients coefficients(program, model.parameters, {});
        frozen = {program.code(), coefficients.fixed()};
    }
}

Particle<double> Births::state(const SourceSpec& source, Count id, const Life& life) const {
    const FrozenProgram* field = fieldOf(source.index);
    if (field == nullptr) return birthState(source, id, life, NoBirthField());
    return birthState(source, id, life, Interpreter<double>(field->code, field->fixed));
}

std::vector<Probe> Births::sample(const Model& model, Count size) const {
    std::vector<Probe> probes;
    for (const Population& source : model.sources) {
        // At birth, the first of a source's draws are as fair as any.
        const IdSeries ids = source.file ? sampleOf(model, source, size)
                                         : IdSeries{source.spec.range.first, quotaOf(model, source, size)};
        for (Count i = 0; i < ids.count; ++i) {
            const Particle<double> p = state(source.spec, ids[i], {});
            const bool repeats = i > 0 && p.x == probes.back().state.x && p.u == probes.back().state.u;
            if (!repeats) probes.push_back({p, source.spec.index});
        }
    }
    return probes;
}

IdSeries sampleOf(const Model& model, const Population& source, Count size) {
    const ParticleRange range = source.spec.range;
    const Count quota = quotaOf(model, source, size);
    if ((!source.file && source.emissionTime == 0) || quota >= range.count) return {range.first, quota};
    // The first to start are only a beam's head. A file's rows are often sorted, or are a lattice whose sides divide
    // their number.
    Count stride = (range.count + quota - 1) / quota;
    while (std::gcd(stride, range.count) != 1) ++stride;
    return IdSeries{0, range.end(), stride}.within(range);
}

}  // namespace larmor
