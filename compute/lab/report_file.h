#pragma once

#include <string>

#include "lab/report.h"

namespace larmor::lab {

/// One object, with a line for each row. Rows that were not run are under `skipped`, so all of `rows` have a time.
std::string jsonOf(const Report& report);

/// A line for each row, with the machine in its last columns.
std::string csvOf(const Report& report);

/// Throws an InputError unless the name ends in .json or .csv.
void checkReportName(const std::string& path);

/// In the format that the name ends in.
std::string textFor(const Report& report, const std::string& path);

/// `name` is for messages.
Report parseReport(std::string_view json, const std::string& name);
Report loadReport(const std::string& path);

}  // namespace larmor::lab
