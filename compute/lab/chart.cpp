#include "lab/chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "lab/wording.h"

namespace larmor::lab {
namespace {

Point pointOf(const Row& row, double work) {
    const Timing& time = row.timing;
    if (!row.skipped.empty() || time.low <= 0) return {.row = &row};
    if (work == 0) return {.value = time.median, .low = time.low, .high = time.high, .row = &row};
    Point point = ratePoint(work, time);
    point.row = &row;
    return point;
}

void include(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

}  // namespace

Point ratePoint(double work, const Timing& time) {
    return {.value = work / time.median, .low = work / time.high, .high = work / time.low};
}

Series& Chart::seriesNamed(const std::string& seriesName) {
    const auto found = std::ranges::find(series, seriesName, &Series::name);
    return found != series.end() ? *found : series.emplace_back(Series{seriesName});
}

void Chart::addBar(const std::string& seriesName, const std::string& category, const Row* row, double work) {
    include(categories, category);
    if (row != nullptr) seriesNamed(seriesName).points.emplace_back(pointOf(*row, work)).category = category;
}

void Chart::addLine(const std::string& seriesName, const std::vector<const Row*>& rows,
                    const std::function<double(const Row&)>& xOf, const std::function<double(const Row&)>& workOf) {
    for (const Row* row : rows) {
        if (row == nullptr || !row->counts()) continue;
        Point point = pointOf(*row, workOf ? workOf(*row) : 0);
        point.x = xOf(*row);
        if (point.x > 0 && point.value > 0)
            seriesNamed(seriesName).points.push_back(point);  // both axes are logarithmic
    }
}

void Chart::addUnderRoofs(const std::string& seriesName, const Row* row) {
    if (row == nullptr || row->bytes == 0) return;
    addLine(seriesName, {row}, [](const Row& r) { return r.operations / r.bytes; }, &Row::operations);
}

std::string Chart::finding() const {
    std::vector<std::pair<std::string, Point>> shown;
    for (const Series& each : series) {
        for (const Point& point : each.points) {
            if (point.row == nullptr || !point.row->counts() || each.reported) continue;
            const std::string where = kind == ChartKind::Sweep ? fmt::format(" at {} {}", ratio(point.x), x.label) : "";
            const bool isNamed = point.category.empty() || point.category == point.row->label;
            shown.emplace_back(
                fmt::format("“{}”{}", isNamed ? point.row->label : point.category + ", " + each.name, where), point);
        }
    }
    if (kind == ChartKind::Roofline && !shown.empty()) {
        const auto& [label, nearest] =
            *std::ranges::max_element(shown, {}, [](const auto& each) { return each.second.row->share; });
        return nearest.row->share > 0
                   ? fmt::format("{} comes nearest to a ceiling, at about {}.", label, percent(nearest.row->share))
                   : "";
    }
    // Times compare only at one size.
    const Count largest = shown.empty() ? 0 : std::ranges::max(shown, {}, [](const auto& each) {
                                                  return each.second.row->size;
                                              }).second.row->size;
    if (!showsRate()) std::erase_if(shown, [&](const auto& each) { return each.second.row->size != largest; });
    if (shown.size() < 2) return "";
    const auto [least, most] = std::ranges::minmax(shown, {}, [](const auto& each) { return each.second.value; });
    const auto timingOf = [](const Point& point) {
        return Timing{point.value, point.low, point.high, point.row->timing.samples};
    };
    const Ratio gap(timingOf(most.second), timingOf(least.second));
    if (!gap.known || gap.low <= 1) return "These differ by no more than their noise.";
    return fmt::format("{} is {} times as fast as {}.", (showsRate() ? most : least).first, gap.text(),
                       (showsRate() ? least : most).first);
}

void Chart::overlay(const Chart& other, const std::string& machine) {
    const int index = int(machines.size());
    if (empty()) {
        // The other's frame, with nothing in it yet.
        *this = {.kind = other.kind,
                 .name = other.name,
                 .title = other.title,
                 .size = other.size,
                 .x = other.x,
                 .value = other.value,
                 .linear = other.linear,
                 .categories = other.categories,
                 .accesses = other.accesses,
                 .machines = machines};
    }
    machines.emplace_back(other.series.empty() || other.size != size ? "" : machine);
    if (other.empty()) return;
    if (other.size != size) {
        note += fmt::format(" Left out, as it is for {}: {}.", other.size, machine);
        return;
    }
    if (note.find(other.note) == std::string::npos) note += " " + other.note;
    for (const std::string& category : other.categories) include(categories, category);
    for (const Series& added : other.series) {
        if (!added.reported || std::ranges::none_of(series, &Series::reported))
            series.emplace_back(added).machine = added.reported ? 0 : index;
    }
    for (const Marker& marker : other.markers) {
        if (std::ranges::count(markers, marker) == 0) markers.push_back(marker);
    }
    // The roofs of the first machine that has them; more would hide the points.
    const bool hasGpuRoofs = std::ranges::any_of(roofs, &Roof::gpu);
    const bool hasRoofs = !roofs.empty();
    for (const Roof& roof : other.roofs) {
        if (roof.gpu ? !hasGpuRoofs : !hasRoofs) roofs.emplace_back(roof).machine = index;
    }
}

Chart rooflineOf(const Report& report, const std::vector<const Row*>& rows) {
    Chart chart{ChartKind::Roofline,
                "Roofline",
                "Each row under the roofs of its processor",
                "",
                {"operations a byte"},
                {"operations a second", "op/s"}};
    chart.note = "A multiply-add is one operation.";
    const auto addRoof = [&](const char* bandwidthName, const char* peakName) {
        const Ceiling* bandwidth = report.ceiling(bandwidthName);
        const Ceiling* peak = report.ceiling(peakName);
        if (bandwidth == nullptr || peak == nullptr) return;
        chart.roofs.push_back({bandwidth->label, peak->label, bandwidth->value, peak->value,
                               peak->name.starts_with("float"), peak->name == "float64"});
    };
    addRoof("l2", "float32");
    addRoof("copy", "float32");
    addRoof("copy", "float64");
    if (std::ranges::any_of(rows, [](const Row* row) { return row != nullptr && row->ceiling == "pcie"; }))
        addRoof("pcie", "float32");
    report.ceiling("cpu-memory") != nullptr ? addRoof("cpu-memory", "cpu-float32")
                                            : addRoof("core-memory", "core-float32");
    for (const Row* row : rows) {
        if (row != nullptr) chart.addUnderRoofs(row->label, row);
    }
    return chart;
}

Chart blockSizeChart(const Results& results, const std::string& size) {
    Chart chart{ChartKind::Sweep, "Block size", "The same work at each block size", size, {"threads a block"}};
    for (const Row* row : results.rows()) {
        if (row->part == "block-sizes")
            chart.addLine(row->label, {row}, [](const Row& r) { return double(r.launch.block.x); });
    }
    return chart;
}

Chart sectorChart(std::string title, std::vector<WarpAccess> accesses) {
    const bool gaps = std::ranges::any_of(accesses, [](const WarpAccess& access) {
        return access.sectors.back().number - access.sectors.front().number >= std::ssize(access.sectors);
    });
    return {
        .kind = ChartKind::Sectors,
        .name = "Memory sectors",
        .title = std::move(title),
        .note = std::string("Each box is a 32-byte sector that must be moved. Its coloured floats are the ones wanted, "
                            "shaded from lane 0 (blue) to lane 31 (orange).") +
                (gaps ? " Dots stand for untouched memory." : ""),
        .accesses = std::move(accesses)};
}

}  // namespace larmor::lab
