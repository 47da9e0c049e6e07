#pragma once

#include "diagnostics/table.h"
#include "simulation/observatory.h"

namespace larmor {

inline TableColumn columnOf(Observable what, const Observatory& observatory) {
    return {infoOf(what).name, infoOf(what).label, observatory.unitOf(what)};
}

}  // namespace larmor
