#pragma once

#include <optional>
#include <string>

#include "backend/backend.h"

namespace larmor {

/// A kernel as text. It may include any built-in header of `compute`.
struct KernelSource {
    std::string text;
    std::string name;  ///< a C++ expression, so it may have template arguments
    /// Approximate division and square roots, and no denormals. Otherwise the arithmetic is nvcc's default.
    bool fastFloat32 = false;
    bool checked = false;  ///< for `compileChecked`, which needs the PTX to name the source's lines
};

enum class ProgramRole { Field, Observer, Outlook };

/// Whether a program has too many coefficients to be among a kernel's arguments.
bool isPassedByAddress(const ProgramCode& field, bool float64, ProgramRole role = ProgramRole::Field);

KernelSource pushKernelSource(const KernelSpec& kernel);

/// The same kernel for any formulas that are short enough, and have no maps. Nothing if these are not such.
std::optional<KernelSource> standInSource(KernelSpec kernel);

/// The same steps, after which each particle goes into a density image. Only for a kernel with no events.
KernelSource paintingKernelSource(const KernelSpec& kernel);

/// For a source whose births depend on the field, or on a density.
KernelSource birthKernelSource(const ProgramCode& field, bool float64);

KernelSource snapshotKernelSource(const ObserverCode& observer, bool float64);

/// The threads of each block of that kernel.
constexpr int snapshotBlockSize = 256;

}  // namespace larmor
