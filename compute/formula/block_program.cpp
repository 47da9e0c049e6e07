#include "formula/block_program.h"

#include <algorithm>
#include <numeric>

namespace larmor {
namespace {

std::vector<int> countReaders(const ProgramCode& code, const std::vector<ProgramCode::Instruction>& instructions) {
    std::vector<int> readers(code.firstResult() + instructions.size());
    for (const auto& [op, operands, sample] : instructions) {
        for (int i = 0; i < infoOf(op).operands; ++i) ++readers[operands[i]];
    }
    for (const int output : code.outputs) ++readers[output];
    return readers;
}

/// Folds each product that only one sum reads into that sum, which saves a pass over the block. The product is left
/// behind as a leaf, to keep the numbering.
std::vector<ProgramCode::Instruction> fuseMultiplyAdds(const ProgramCode& code) {
    std::vector<ProgramCode::Instruction> instructions = code.instructions;
    const std::vector<int> readers = countReaders(code, instructions);
    for (ProgramCode::Instruction& sum : instructions) {
        for (int side = 0; side < 2 && sum.op == Op::Add; ++side) {
            const int value = sum.operands[side];
            if (value < code.firstResult() || readers[value] != 1) continue;
            ProgramCode::Instruction& product = instructions[value - code.firstResult()];
            if (product.op != Op::Multiply) continue;
            sum = {Op::MultiplyAdd, {product.operands[0], product.operands[1], sum.operands[1 - side]}};
            product.op = Op::Constant;
        }
    }
    return instructions;
}

/// Chooses the form of an instruction, and puts first the operand that is `held`, if there is one.
void chooseForm(BlockProgram::Instruction& instruction, int held) {
    using enum BlockProgram::Form;
    auto& operands = instruction.operands;
    const auto end = operands.begin() + infoOf(instruction.op).operands;
    const auto found = std::find(operands.begin(), end, held);
    const auto place = found == end ? 0 : found - operands.begin();
    switch (instruction.op) {
        case Op::Add: instruction.form = Add; break;
        case Op::Subtract: instruction.form = place == 0 ? Subtract : SubtractFrom; break;
        case Op::Multiply: instruction.form = operands[0] == operands[1] ? Square : Multiply; break;
        case Op::MultiplyAdd: instruction.form = place == 2 ? AddProduct : MultiplyAdd; break;
        case Op::InverseSqrt: instruction.form = InverseSqrt; break;
        default: return;
    }
    std::swap(operands[0], operands[place]);
    instruction.loads = found == end;
}

}  // namespace

BlockProgram::BlockProgram(ProgramCode source)
    : code(std::move(source)), outputs(code.outputs.size()), rows(code.firstResult()) {
    const std::vector<ProgramCode::Instruction> fused = fuseMultiplyAdds(code);
    std::vector<int> readersLeft = countReaders(code, fused);
    std::vector<int> rowOf(readersLeft.size());
    std::iota(rowOf.begin(), rowOf.end(), 0);
    std::vector<int> freeRows;
    int held = -1;  // the value that the last instruction left in registers
    for (std::size_t index = 0; index < fused.size(); ++index) {
        const auto& [op, operands, sample] = fused[index];
        if (op == Op::Constant) continue;
        Instruction instruction{op, 0, operands, sample};
        chooseForm(instruction, held);
        if (!instruction.loads && readersLeft[held] == (instruction.form == Form::Square ? 2 : 1))
            instructions.back().stores = false;
        for (int i = 0; i < infoOf(op).operands; ++i) {
            const int value = instruction.operands[i];
            instruction.operands[i] = rowOf[value];
            if (--readersLeft[value] == 0 && value >= code.firstResult()) freeRows.push_back(rowOf[value]);
        }
        std::fill(instruction.operands.begin() + infoOf(op).operands, instruction.operands.end(), 0);
        const std::size_t result = code.firstResult() + index;
        held = instruction.form == Form::InMemory ? -1 : int(result);
        if (op == Op::Sample) {
            for (std::size_t term = 0; term < code.samples[sample].terms.size(); ++term) rowOf[result + term] = rows++;
        } else {
            if (freeRows.empty()) freeRows.push_back(rows++);
            rowOf[result] = freeRows.back();
            freeRows.pop_back();
        }
        instruction.result = rowOf[result];
        instructions.push_back(instruction);
    }
    std::ranges::transform(code.outputs, outputs.begin(), [&](int value) { return rowOf[value]; });
}

}  // namespace larmor
