#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "formula/evaluator.h"
#include "formula/graph.h"
#include "kernel/motion/boris.h"

namespace larmor {

/// Coefficients travel as kernel arguments, of which CUDA takes 32 kB.
constexpr int coefficientLimit = 4000;

/// Straight-line code that gives a ScaledField from a scaled position. Both back ends compile this.
///
/// Values are numbered: the three coordinates, the coefficients fixed for a launch, those that change with each step,
/// then the result of each instruction. No parameter's value appears in the code, so a slider cannot change it.
/// A sample has several results, so leaves follow it to hold their numbers.
struct FieldCode {
    struct Instruction {
        Op op;
        std::array<int, 3> operands;
        int grid = 0;  ///< of a sample

        bool operator==(const Instruction&) const = default;
    };

    static constexpr int firstFixed = 3;

    int fixedCount = 0;
    int timedCount = 0;
    std::vector<Instruction> instructions;
    std::array<int, 6> outputs{};
    bool electric = false;
    std::vector<GridLookup> grids;

    int firstTimed() const { return firstFixed + fixedCount; }
    int firstResult() const { return firstTimed() + timedCount; }
    bool isUniform() const { return instructions.empty(); }
    bool isConstant() const { return isUniform() && timedCount == 0; }

    /// Whether a particle can be lost by leaving a field map.
    bool hasEdge() const;

    /// The rough cost of one step with this field, in multiply-adds.
    int stepCost() const;

    bool operator==(const FieldCode&) const = default;
};

/// The code of a field, and the host's share of the work.
class FieldProgram {
public:
    FieldProgram(FieldGraph field, int parameterCount);

    const FieldCode& code() const { return code_; }

private:
    friend class FieldCoefficients;

    Graph graph_;
    std::vector<NodeId> coefficients_;  ///< the fixed, then the timed
    FieldCode code_;
};

/// The coefficients of a program for one species and one dt.
class FieldCoefficients {
public:
    /// `kick` is (q/m)·dt/2, and `halfStep` is dt/2, which only gravity needs.
    FieldCoefficients(const FieldProgram& program, std::span<const double> parameters, double kick, double lengthScale,
                      double halfStep = 0);

    const std::vector<double>& fixed() const { return fixed_; }

    /// Appends one row of the time table.
    void appendTimed(double time, std::vector<double>& table);

private:
    Evaluator evaluator_;
    std::vector<double> fixed_;
    std::vector<NodeId> timed_;
};

/// Runs the code on the host, a point at a time. It serves one thread.
template <class Real>
class Interpreter {
public:
    Interpreter(const FieldCode& code, std::span<const double> fixed)
        : code_(code), values_(code.firstResult() + code.instructions.size()) {
        std::ranges::copy(fixed, values_.begin() + FieldCode::firstFixed);
    }

    ScaledField<Real> at(const Vec3<Real>& scaledPosition, const Real* timed) const {
        values_[0] = scaledPosition.x;
        values_[1] = scaledPosition.y;
        values_[2] = scaledPosition.z;
        int next = code_.firstTimed();
        for (int i = 0; timed != nullptr && i < code_.timedCount; ++i) values_[next++] = timed[i];
        offMap_ = false;
        for (const auto& [op, operands, grid] : code_.instructions) {
            const Real &a = values_[operands[0]], &b = values_[operands[1]], &c = values_[operands[2]];
            Real& result = values_[next++];
            if (op == Op::Sample) {
                code_.grids[grid].sample(Vec3<Real>{a, b, c}, &result);
                offMap_ |= isnan(result);
            } else if (op != Op::Constant) {
                result = applyOp(op, a, b, c);
            }
        }
        const auto output = [&](int i) { return values_[code_.outputs[i]]; };
        return {{output(0), output(1), output(2)}, {output(3), output(4), output(5)}};
    }

    bool isOffMap(const Vec3<Real>& scaledPosition, const Real* timed) const {
        at(scaledPosition, timed);
        return offMap_;
    }

private:
    const FieldCode& code_;
    mutable bool offMap_ = false;
    mutable std::vector<Real> values_;
};

/// Runs the code for one point, to see what a precision makes of it.
template <class Real>
ScaledField<Real> interpret(const FieldCode& code, const Vec3d& scaledPosition, std::span<const double> fixed,
                            std::span<const double> timed) {
    const std::vector<Real> row(timed.begin(), timed.end());
    return Interpreter<Real>(code, fixed).at(convert<Real>(scaledPosition), row.data());
}

}  // namespace larmor
