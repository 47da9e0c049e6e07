#pragma once

#include "output/series.h"
#include "simulation/observatory.h"
#include "simulation/simulation.h"

// The rows of a table of particles or of hits, whether that goes to a CSV file or to a program's arrays.

namespace larmor {

struct TableRow {
    Count id;
    std::size_t status;  ///< among `statusNames`
    double time;
    Particle<double> state;
    int wall;
    std::optional<Life> life;
    bool centre = false;
};

std::vector<TableRow> tableRowsOf(std::span<const ParticleRow> particles);

/// Their status says what the wall did.
std::vector<TableRow> tableRowsOf(std::span<const Hit> hits, const Model& model);

/// The numbers that follow a row's id, source and status. Each thread needs a copy.
class RowValues {
public:
    /// `details` adds the wall, the magnetic moment and the birth. Weights, if there are any, come last.
    RowValues(const Simulation& simulation, bool details, bool ofHits = false);

    std::vector<std::string> names() const;

    /// Not a number where there is none. They last until the next call.
    std::span<const double> of(const TableRow& row);

private:
    const Simulation* simulation_;
    std::optional<Observatory> observatory_;  ///< for the details
    bool wall_, centres_, weighted_;
    std::vector<double> values_;
};

}  // namespace larmor
