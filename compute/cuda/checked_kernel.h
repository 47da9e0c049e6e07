#pragma once

#include "cuda/access_check.cuh"
#include "cuda/nvrtc.h"

// An illegal access can stall every program on the card. So a stranger's kernel first runs with a test before each
// load and store, which is put into its PTX.
namespace larmor {

/// The kernel with those tests, and the variable `accessLedger`. Functions that were not inlined are not tested.
CompiledKernel compileChecked(const KernelSource& source, int architecture);

/// What the kernel did wrong, in words; empty if nothing. Arrays are taken to hold floats.
std::string faultIn(const AccessLedger& ledger);

}  // namespace larmor
