#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lab/report.h"
#include "lab/sectors.h"

// Plots as plain data. The window draws them.
namespace larmor::lab {

enum class ChartKind { Bars, Sweep, Roofline, Sectors };

struct Point {
    double x = 0;          ///< not for bars
    std::string category;  ///< bars only
    double value = 0;      ///< 0 for a bar that was not run
    double low = 0;
    double high = 0;
    const Row* row = nullptr;
};

/// The rate at which `work` is done in that time.
Point ratePoint(double work, const Timing& time);

struct Series {
    std::string name;
    std::vector<Point> points;
    int machine = 0;        ///< which of the chart's
    bool reported = false;  ///< by others, and so of no machine here
};

struct Axis {
    std::string label;
    std::string unit;
};

/// A line across a sweep.
struct Marker {
    double x;
    std::string text;

    bool operator==(const Marker&) const = default;
};

/// Operations a second can exceed neither `peak` nor `bandwidth` times the operations a byte.
struct Roof {
    std::string name;
    std::string peakName;
    double bandwidth;
    double peak;
    bool gpu;
    bool flatOnly = false;  ///< its slope is another roof's
    int machine = 0;
};

struct Chart {
    ChartKind kind;
    std::string name;  ///< short, and the same on every machine
    std::string title;
    std::string size;  ///< of the problem
    Axis x;
    Axis value{"time", "s"};
    std::string note;
    bool linear = false;  ///< even if its bars span decades
    std::vector<std::string> categories;
    std::vector<Series> series;
    std::vector<Marker> markers;
    std::vector<Roof> roofs;
    std::vector<WarpAccess> accesses;
    std::vector<std::string> machines;  ///< empty for one that has no series here

    bool showsRate() const { return value.unit.ends_with("/s"); }
    bool empty() const { return series.empty() && accesses.empty(); }

    /// Adds the row's time, or with `work`, its rate. A null row leaves room for another machine's.
    void addBar(const std::string& seriesName, const std::string& category, const Row* row, double work = 0);

    /// Adds the rows that count. Each gives its time, or with `workOf`, its rate.
    void addLine(const std::string& seriesName, const std::vector<const Row*>& rows,
                 const std::function<double(const Row&)>& xOf, const std::function<double(const Row&)>& workOf = {});

    /// For a roofline. A row that is null or moves no bytes is left out.
    void addUnderRoofs(const std::string& seriesName, const Row* row);

    /// Draws the same chart of another machine beside this one's, unless it is of another size.
    void overlay(const Chart& other, const std::string& machine);

    /// What its own points show, in a sentence; empty if there is nothing to compare.
    std::string finding() const;

    Series& seriesNamed(const std::string& seriesName);
};

/// Null rows are left out.
Chart rooflineOf(const Report& report, const std::vector<const Row*>& rows);

/// Time against threads a block, from the part "block-sizes".
Chart blockSizeChart(const Results& results, const std::string& size);

Chart sectorChart(std::string title, std::vector<WarpAccess> accesses);

inline double sizeOf(const Row& row) {
    return double(row.size);
}

}  // namespace larmor::lab
