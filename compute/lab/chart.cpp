#include "lab/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text.h"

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

double WarpAccess::used() const {
    double taken = 0;
    for (const Sector& sector : sectors) taken += double(floatsInSector - std::ranges::count(sector.lanes, -1));
    return taken / double(floatsInSector * sectors.size());
}

WarpAccess accessOf(std::string label, const std::function<Count(int lane)>& floatOf, Count lanes) {
    std::map<Count, Sector> touched;
    for (int lane = 0; lane < lanes; ++lane) {
        const Count number = floatOf(lane) / floatsInSector;
        const auto [place, isNew] = touched.try_emplace(number, Sector{number});
        if (isNew) place->second.lanes.fill(-1);
        place->second.lanes[floatOf(lane) % floatsInSector] = lane;
    }
    WarpAccess access{std::move(label)};
    for (const auto& [number, sector] : touched) access.sectors.push_back(sector);
    return access;
}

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

void Chart::addBarOfOne(const std::string& seriesName, const std::string& category, const Row& row) {
    addBar(seriesName, category, &row);
    Point& bar = seriesNamed(seriesName).points.back();
    for (double* seconds : {&bar.value, &bar.low, &bar.high}) *seconds /= double(std::max<Count>(1, row.size));
    bar.words = fmt::format("{}  ·  {} for {}", withPrefix(bar.value, "s"), withPrefix(row.seconds(), "s"),
                            withSeparators(row.size));
}

void Chart::addPoint(const std::string& seriesName, const Row& row, double at, double work) {
    Point point = pointOf(row, work);
    point.x = at;
    // Both axes are logarithmic.
    if (row.counts() && at > 0 && point.value > 0) seriesNamed(seriesName).points.push_back(point);
}

void Chart::addUnderRoofs(const std::string& seriesName, const Row* row) {
    if (row != nullptr && row->bytes > 0) addPoint(seriesName, *row, row->operations / row->bytes, row->operations);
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
    if (finding.empty()) std::tie(finding, findingOn) = std::tie(other.finding, machine);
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

}  // namespace larmor::lab
