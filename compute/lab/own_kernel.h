#pragma once

#include "lab/lab.h"

// A user's kernel runs in a process of its own, since a fault spoils a whole CUDA context.
namespace larmor::lab {

/// A variant's plain kernel, under the comments that make it a user's own.
std::string templateOf(const Study& study, const Variant& variant);

/// Throws an InputError that names the user's own line, unless it could run.
void checkOwnKernel(const OwnKernel& kernel);

/// The row that a copy of this variant stands beside; null if there is none.
const Row* originalOf(const Results& results, const std::string& variant);

/// Adds it and its row to a report that has its study, in place of any of its name.
void measureOwnKernel(const OwnKernel& kernel, Report& report, const LabSettings& settings,
                      const std::function<void()>& poll);

/// The child's side of that. Both are reports in JSON, of one kernel and its row.
std::string answerTrial(const std::string& request, const LabSettings& settings);

}  // namespace larmor::lab
