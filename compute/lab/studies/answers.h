#pragma once

#include "lab/answer.h"
#include "lab/kernels/thread_index.h"

// What each study makes of its rows.
namespace larmor::lab {

std::vector<Chart> borisCharts(const Results& results);
Paragraphs borisAnswer(const Results& results);

std::vector<Chart> indexingCharts(const Results& results);
Paragraphs indexingAnswer(const Results& results);

std::vector<Chart> columnSumCharts(const Results& results);
Paragraphs columnSumAnswer(const Results& results);

std::vector<Chart> vectorAddCharts(const Results& results);
Paragraphs vectorAddAnswer(const Results& results);

std::vector<Chart> singleThreadCharts(const Results& results);
Paragraphs singleThreadAnswer(const Results& results);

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

/// The variants that have this in common: how they read in a chart, and the start of their names.
struct Family {
    std::string name;
    std::string label;
};

inline const std::vector<Family> chainLinks{
    {"add", "Integer add"}, {"multiply", "Integer multiply"}, {"shift", "Integer shift"}, {"fma", "Float FMA"}};

struct BorisLayout {
    std::string name;
    std::string label;
    std::string type;
    bool padded;  ///< like the next, as in Variant
    bool interleaved;
};

inline const std::vector<BorisLayout> borisLayouts{
    {"struct", "12-byte struct", "ArrayOfStructs<Packed>", false, true},
    {"aligned", "Struct aligned to 16", "ArrayOfStructs<Aligned>", true, true},
    {"float3", "float3", "ArrayOfStructs<float3>", false, true},
    {"float4", "float4", "ArrayOfStructs<float4>", true, true},
    {"soa", "SoA", "StructOfArrays", false, false}};

/// The rows of a padded column: a multiple of 128 bytes.
constexpr Count paddedRows(Count rows) {
    return (rows + 31) / 32 * 32;
}

}  // namespace larmor::lab
