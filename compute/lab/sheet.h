#pragma once

#include <span>

#include "lab/study.h"

namespace larmor::lab {

/// The runs that are built in: the main one, and one of the whole jobs and the costly steps.
std::span<const Report> recordings();

inline const Report& recordedReport() {
    return recordings().front();
}

enum class Origin { Measured, Recorded, Opened, Reported };

/// All that is shown of one study. It points into the reports that it was made from.
struct Sheet {
    struct Line {
        const Row* row;
        const Report* report;
        Origin origin;
        const Study* study;
    };

    struct Answer {
        std::string heading;
        Paragraphs text;
    };

    std::vector<Line> lines;
    std::vector<Chart> charts;
    std::vector<Answer> answers;
    std::string caveat;  ///< set if recorded rows stand in for measured ones
};

/// This machine's rows, then those of the saved reports. Recorded rows stand in for a GPU that was not measured.
Sheet sheetOf(const Study& study, const Report& measured, std::span<const Report> opened = {});

struct Column {
    std::string name;
    std::string meaning;
};

inline const std::vector<Column> columns{
    {"Variant"},
    {"From"},
    {"Size"},
    {"Launch", "blocks × threads a block"},
    {"Time", "the median of the samples"},
    {"Spread", "the width of the time's interval, as a share of the median"},
    {"Speed-up", "as an interval, over the plain CPU loop at the same size, on the same machine"},
    {"Check", "against an independent reference"},
    {"Cache", "warm if the data fits in the last-level cache, exceeded if it does not, or flushed before each run"},
    {"Rate"},
    {"Share of ceiling", "of the ceiling that the row comes nearest to; as those are measured too, it can pass 100%"}};

/// A line of the table, in those columns. One that was not run has its reason in place of its time, and ends there.
std::vector<std::string> cellsOf(const Sheet::Line& line);

/// What the rows of a part have in common.
std::string titleOf(const Sheet::Line& line);

}  // namespace larmor::lab
