#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "formula/block_program.h"
#include "kernel/math/interpreted_program.h"

namespace larmor {

/// Nothing if the program has a map, or is too long.
template <class Real>
std::optional<ProgramListing<Real>> listingOf(const ProgramCode& code, std::span<const double> fixed) {
    using Listed = ProgramListing<Real>;
    if (!code.grids.empty() || code.outputs.size() > Listed::mostOutputs) return std::nullopt;
    const BlockProgram program(code);
    if (program.rows > Listed::mostSlots || program.instructions.size() > Listed::mostInstructions) return std::nullopt;
    const auto slot = [](int row) { return static_cast<unsigned char>(row); };
    Listed listing{0, code.fixedCount, code.timedCount};
    std::ranges::transform(program.outputs, listing.outputs, slot);
    std::ranges::transform(fixed, listing.fixed, [](double value) { return Real(value); });
    for (const BlockProgram::Instruction& instruction : program.instructions) {
        auto& own = listing.instructions[listing.length++] = {instruction.op, slot(instruction.result)};
        std::ranges::transform(instruction.operands, own.operands, slot);
        if (instruction.form == BlockProgram::Form::SubtractFrom) std::swap(own.operands[0], own.operands[1]);
        if (instruction.form == BlockProgram::Form::AddProduct) std::swap(own.operands[0], own.operands[2]);
    }
    return listing;
}

}  // namespace larmor
