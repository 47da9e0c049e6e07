#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "lab/report.h"

// Plots as plain data. The window draws them.
namespace larmor::lab {

/// The GPU moves memory in aligned sectors of 32 bytes, however few of them are wanted.
constexpr int floatsInSector = 8;

struct Sector {
    Count number;
    std::array<int, floatsInSector> lanes;  ///< the lane of the warp that takes each float, or −1
};

/// The sectors that one load or store of one warp touches, in the order of their addresses.
struct WarpAccess {
    std::string label;
    std::vector<Sector> sectors;

    /// The share of the bytes moved that are wanted.
    double used() const;
};

/// `floatOf(lane)` is the float that a lane takes, counted from an aligned address.
WarpAccess accessOf(std::string label, const std::function<Count(int lane)>& floatOf, Count lanes = 32);

enum class ChartKind { Bars, Sweep, Roofline, Sectors };

struct Point {
    double x = 0;          ///< not for bars
    std::string category;  ///< bars only
    double value = 0;      ///< 0 for a bar that was not run
    double low = 0;
    double high = 0;
    const Row* row = nullptr;
    std::string words;  ///< beside a bar, if its row's time is not what it shows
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
    std::string note;       ///< how to read it
    std::string finding;    ///< what it teaches, in the figures of one machine
    std::string findingOn;  ///< that machine
    bool linear = false;    ///< even if its bars span decades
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

    /// Adds the row's time over its size, so that rows of different sizes can share an axis.
    void addBarOfOne(const std::string& seriesName, const std::string& category, const Row& row);

    /// As addBar, but on a line, and only if the row counts.
    void addPoint(const std::string& seriesName, const Row& row, double at, double work = 0);

    /// For a roofline. A row that is null or moves no bytes is left out.
    void addUnderRoofs(const std::string& seriesName, const Row* row);

    /// Draws the same chart of another machine beside this one's, unless it is of another size.
    void overlay(const Chart& other, const std::string& machine);

    Series& seriesNamed(const std::string& seriesName);
};

}  // namespace larmor::lab
