#pragma once

#include <array>
#include <vector>

#include "formula/program.h"

namespace larmor {

/// Field code for an interpreter. On the CPU, each value is a row that holds it for a whole block of particles, and
/// rows are reused so that a block stays in the first-level cache. The coordinates and the coefficients keep their
/// numbers as rows.
struct BlockProgram {
    /// The cheap operations work on a value that is held in registers, and leave their result there.
    enum class Form : unsigned char {
        InMemory,      ///< any other operation
        Add,           ///< held + b
        Subtract,      ///< held − b
        SubtractFrom,  ///< b − held
        Multiply,      ///< held · b
        Square,
        MultiplyAdd,  ///< held · b + c
        AddProduct,   ///< held + b · c
        InverseSqrt,
    };

    struct Instruction {
        Op op;
        int result;
        std::array<int, 3> operands;
        int sample;  ///< if it is one; its terms take the rows from `result` on
        Form form = Form::InMemory;
        bool loads = true;   ///< its first operand, which is not the last result
        bool stores = true;  ///< its result, which more than the next instruction reads
    };

    explicit BlockProgram(ProgramCode source);

    ProgramCode code;
    std::vector<Instruction> instructions;
    std::vector<int> outputs;
    int rows;
};

}  // namespace larmor
