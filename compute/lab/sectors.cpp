#include "lab/sectors.h"

#include <algorithm>
#include <map>

namespace larmor::lab {

double WarpAccess::used() const {
    double taken = 0;
    for (const Sector& sector : sectors) taken += double(floatsInSector - std::ranges::count(sector.lanes, -1));
    return taken / double(floatsInSector * sectors.size());
}

WarpAccess accessOf(std::string label, std::span<const Count> floats) {
    std::map<Count, Sector> touched;
    for (int lane = 0; lane < std::ssize(floats); ++lane) {
        const Count number = floats[lane] / floatsInSector;
        const auto [place, isNew] = touched.try_emplace(number, Sector{number});
        if (isNew) place->second.lanes.fill(-1);
        place->second.lanes[floats[lane] % floatsInSector] = lane;
    }
    WarpAccess access{std::move(label)};
    for (const auto& [number, sector] : touched) access.sectors.push_back(sector);
    return access;
}

}  // namespace larmor::lab
