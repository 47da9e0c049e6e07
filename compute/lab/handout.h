#pragma once

#include <string>

#include "lab/study.h"

namespace larmor::lab {

/// A kernel as one would write it for this variant alone. Any other variant gives its files, or its scene.
std::string listingOf(const Variant& variant);

/// A whole CUDA program that runs, checks and times a row's variant at its size and launch. Of the row, it takes only
/// numbers, so a saved file cannot put text into it.
std::string handoutOf(const Study& study, const Variant& variant, const Row& row);

}  // namespace larmor::lab
