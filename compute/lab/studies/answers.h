#pragma once

#include "lab/answer.h"
#include "lab/kernels/thread_index.h"

// What the studies share with one another, and with their tests.
namespace larmor::lab {

std::vector<Chart> scenesCharts(const Results& results);
Paragraphs scenesAnswer(const Results& results);

/// Thread number `number` of a launch, counted in the order that forms warps.
Thread threadOf(const Launch& launch, Count number);

/// Whether the formula gives every thread of a launch its coalesced index.
bool indicesCoincide(const Launch& launch);

/// The first size from which a GPU variant of the vector add beats every CPU row at every size; nothing if it loses at
/// the largest.
std::optional<Count> gpuWinsFrom(const Results& results, const std::string& gpuVariant,
                                 const std::vector<std::string>& cpuVariants);

/// The rows of a padded column: a multiple of 128 bytes.
constexpr Count paddedRows(Count rows) {
    return (rows + 31) / 32 * 32;
}

}  // namespace larmor::lab
