#pragma once

#include "kernel/math/operations.h"
#include "kernel/math/outputs.h"

namespace larmor {

/// A program with no maps, as data. Its values lie in slots: the inputs, the coefficients, and then the results.
template <class Real>
struct ProgramListing {
    static constexpr int mostSlots = 256, mostInstructions = 1000, mostOutputs = 64;

    struct alignas(8) Instruction {
        Op op;
        unsigned char result, operands[3];
    };

    int length, fixedCount, timedInRow;
    unsigned char outputs[mostOutputs];
    Real fixed[mostSlots];
    Instruction instructions[mostInstructions];
};

/// Takes the place of a generated program. It is some thirty times slower, but one kernel serves every formula.
template <class Real, int OutputCount, int TimedCount>
struct InterpretedProgram : ProgramListing<Real> {
    static constexpr bool constant = false, hasEdge = false, isOneCubicMap = false;
    static constexpr int timedCount = TimedCount, stepCost = 1000;
    using Results = Outputs<Real, OutputCount>;

    struct Memory {};

    LARMOR_INLINE Results at(const Vec3<Real>& position, const Real* timed, Memory& /*none*/,
                             const Passage<Real>& passage = {}) const {
        return run(*this, position, timed, passage);
    }

    LARMOR_INLINE Results at(const Vec3<Real>& position, const Real* timed, const Passage<Real>& passage = {}) const {
        return run(*this, position, timed, passage);
    }

    LARMOR_INLINE bool isOffMap(const Vec3<Real>& /*position*/, const Real* /*timed*/,
                                const Passage<Real>& /*passage*/) const {
        return false;
    }

private:
    LARMOR_OUT_OF_LINE static Results run(const ProgramListing<Real>& code, const Vec3<Real> position,
                                          const Real* timed, const Passage<Real> passage) {
        const Real inputs[]{position.x,  position.y,  position.z,    passage.u.x,
                            passage.u.y, passage.u.z, passage.delay, passage.span};
        Real values[ProgramListing<Real>::mostSlots];
        int next = 0;
        for (const Real input : inputs) values[next++] = input;
        for (int i = 0; i < code.fixedCount; ++i) values[next++] = code.fixed[i];
        for (int i = 0; i < code.timedInRow; ++i) values[next++] = timed[i];
        for (int i = 0; i < code.length; ++i) {
            const auto [op, result, operands] = code.instructions[i];
            const Real a = values[operands[0]], b = values[operands[1]], c = values[operands[2]];
            switch (op) {
#define LARMOR_CASE(name, ...) \
    case Op::name: values[result] = apply<Op::name>(a, b, c); break;
                LARMOR_OPERATIONS(LARMOR_CASE)
#undef LARMOR_CASE
                default: break;
            }
        }
        Results results;
        for (int i = 0; i < OutputCount; ++i) results.each[i] = values[code.outputs[i]];
        return results;
    }
};

}  // namespace larmor
