#include "processes/process_kind.h"

#include "processes/coulomb.h"
#include "processes/gas.h"

namespace larmor {

std::deque<ProcessKind>& processKinds() {
    static std::deque<ProcessKind> kinds{coulombCollisions(), gasCollisions()};
    return kinds;
}

}  // namespace larmor
