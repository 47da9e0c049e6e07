// Highway compiles this file once for each instruction set, and picks one at run time.
#include "cpu/vector_math.h"

#include "cpu/simd_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace larmor::HWY_NAMESPACE {

#include "cpu/lanes.h"

// Unrolled before all else, or the compiler would make a copy a call to memcpy and keep nothing in registers.
#define LARMOR_EACH(statement) _Pragma("GCC unroll 16") for (int i = 0; i < Vectors; ++i)(statement)

template <Op Operation, class Real>
void applyToRow(Real* result, const Real* a, const Real* b, const Real* c, int lanes) {
    lanes &= -Row<Real>::widestVector;
#pragma GCC ivdep
    for (int i = 0; i < lanes; ++i) result[i] = apply<Operation>(a[i], b[i], c[i]);
}

template <class Real>
HWY_NOINLINE void runInMemory(Op op, Real* out, const Real* a, const Real* b, const Real* c, int lanes) {
    switch (op) {
#define LARMOR_CASE(name, ...) \
    case Op::name: applyToRow<Op::name>(out, a, b, c, lanes); break;
        LARMOR_OPERATIONS(LARMOR_CASE)
#undef LARMOR_CASE
        default: break;
    }
}

template <class Real>
HWY_INLINE Lanes<Real> inverseRoots(Lanes<Real> values) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (std::is_same_v<Real, float>) {
        // 14 bits and a Newton step are good to an ulp, in a tenth of the time of a root and a division.
        const Lanes<float> rough = _mm512_maskz_rsqrt14_ps(0xFFFF, values);
        const Lanes<float> refined = rough + (0.5F * rough) * (1 - values * rough * rough);
        return refined > 0 ? refined : rough;  // at 0 and at infinity, the step is not a number
    }
#endif
    for (std::size_t i = 0; i < vectorBytes / sizeof(Real); ++i) values[i] = inverseSqrt(values[i]);
    return values;
}

/// Runs the program on as many lanes as `Vectors` registers hold, from lane `start`.
template <int Vectors, class Real>
HWY_NOINLINE void runTile(const BlockProgram& program, Row<Real>* rows, KeptCells<Real>* cells, int start) {
    constexpr int lanes = Vectors * vectorBytes / sizeof(Real);
    Real* const first = rows->lane + start;
    using enum BlockProgram::Form;
    Lanes<Real> held[Vectors]{};
    for (const BlockProgram::Instruction& instruction : program.instructions) {
        const auto lanesOf = [&](int row) { return first + row * Row<Real>::size; };
        const auto vectorsOf = [&](int row) { return reinterpret_cast<Lanes<Real>*>(lanesOf(row)); };
        const auto& [rowA, rowB, rowC] = instruction.operands;
        const Lanes<Real>*a = vectorsOf(rowA), *b = vectorsOf(rowB), *c = vectorsOf(rowC);
        if (instruction.form == InMemory) {
            if (instruction.op == Op::Sample && cells[instruction.sample].firstNodes.empty()) {
                samplePoints(cells[instruction.sample], lanes, {lanesOf(rowA), lanesOf(rowB), lanesOf(rowC)},
                             lanesOf(instruction.result));
            } else if (instruction.op == Op::Sample) {
                sampleRows(cells[instruction.sample], start, lanes, {lanesOf(rowA), lanesOf(rowB), lanesOf(rowC)},
                           lanesOf(instruction.result));
            } else {
                runInMemory(instruction.op, lanesOf(instruction.result), lanesOf(rowA), lanesOf(rowB), lanesOf(rowC),
                            lanes);
            }
            LARMOR_EACH(held[i] = Lanes<Real>{});  // or they would be saved round the call
            continue;
        }
        if (instruction.loads) LARMOR_EACH(held[i] = a[i]);
        switch (instruction.form) {
            case Add: LARMOR_EACH(held[i] += b[i]); break;
            case Subtract: LARMOR_EACH(held[i] -= b[i]); break;
            case SubtractFrom: LARMOR_EACH(held[i] = b[i] - held[i]); break;
            case Multiply: LARMOR_EACH(held[i] *= b[i]); break;
            case Square: LARMOR_EACH(held[i] *= held[i]); break;
            case MultiplyAdd: LARMOR_EACH(held[i] = held[i] * b[i] + c[i]); break;
            case AddProduct: LARMOR_EACH(held[i] += b[i] * c[i]); break;
            default: LARMOR_EACH(held[i] = inverseRoots<Real>(held[i]));
        }
        Lanes<Real>* out = vectorsOf(instruction.result);
        if (instruction.stores) LARMOR_EACH(out[i] = held[i]);
    }
}

template <class Real>
void runProgram(const BlockProgram& program, Row<Real>* rows, KeptCells<Real>* cells, int lanes) {
    constexpr int vectors = vectorBytes == 64 ? 16 : 8;  // half of the registers
    constexpr int tile = vectors * vectorBytes / sizeof(Real);
    int first = 0;
    for (; first + tile <= lanes; first += tile) runTile<vectors>(program, rows, cells, first);
    for (; first < lanes; first += Row<Real>::widestVector) runTile<64 / vectorBytes>(program, rows, cells, first);
}

void runFloat32(const BlockProgram& program, Row<float>* rows, KeptCells<float>* cells, int lanes) {
    runProgram(program, rows, cells, lanes);
}

void runFloat64(const BlockProgram& program, Row<double>* rows, KeptCells<double>* cells, int lanes) {
    runProgram(program, rows, cells, lanes);
}

}  // namespace larmor::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace larmor {

HWY_EXPORT(runFloat32);
HWY_EXPORT(runFloat64);

template <class Real>
BlockValues<Real>::BlockValues(const BlockProgram& program, std::span<const double> fixed, Count count, bool stride)
    : program_(program), rows_(program.rows) {
    const int lanes = lanesFor(count);
    for (Row<Real>* row = rows() + ProgramCode::firstFixed; const double value : fixed)
        std::fill_n(row++->lane, lanes, Real(value));
    for (const auto& [grid, terms] : program.code.samples) {
        const GridLookup& lookup = program.code.grids[grid];
        const int numbers = 3 << (lookup.grid->cubic ? 2 : 1) * lookup.grid->rank;
        cells_.push_back({lookup, terms});
        if (lookup.grid->degree > 0 || (stride && lookup.grid->cubic && lookup.grid->rank == 3)) continue;
        cells_.back().firstNodes.assign(lanes, -1);
        cells_.back().nodes.resize(numbers * lanes / Row<Real>::widestVector);
    }
    for (const int row : program.outputs) outputs_.push_back(rows_[row].lane);
}

template <class Real>
void BlockValues<Real>::run(const Real* timed, int count) {
    const ProgramCode& code = program_.code;
    const int lanes = lanesFor(count);
    for (int i = 0; i < code.timedCount; ++i) std::fill_n(rows_[code.firstTimed() + i].lane, lanes, timed[i]);
    if (code.isUniform()) return;
    if constexpr (std::is_same_v<Real, float>) {
        HWY_DYNAMIC_DISPATCH(runFloat32)(program_, rows(), cells_.data(), lanes);
    } else {
        HWY_DYNAMIC_DISPATCH(runFloat64)(program_, rows(), cells_.data(), lanes);
    }
}

template class BlockValues<float>;
template class BlockValues<double>;

}  // namespace larmor
#endif
