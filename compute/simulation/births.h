#pragma once

#include <optional>
#include <vector>

#include "backend/backend.h"
#include "simulation/id_series.h"
#include "simulation/survey.h"

namespace larmor {

/// What the sources of a model need in order to give birth. B is taken at t = 0.
class Births {
public:
    explicit Births(const Model& model);

    /// Null if the source needs none.
    const FrozenProgram* fieldOf(std::size_t source) const { return fields_[source] ? &*fields_[source] : nullptr; }

    /// Works out again how a life began.
    Particle<double> state(const SourceSpec& source, Count id, const Life& life) const;

    /// A few of each source, with no repeats.
    std::vector<Probe> sample(const Model& model, Count size) const;

private:
    std::vector<std::optional<FrozenProgram>> fields_;
};

/// A source's part in a fair sample of about `size`. Each id is a multiple of the stride.
IdSeries sampleOf(const Model& model, const Population& source, Count size);

}  // namespace larmor
