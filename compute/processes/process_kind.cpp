#include "processes/process_kind.h"

#include "processes/coulomb.h"

namespace larmor {

std::deque<ProcessKind>& processKinds() {
    static std::deque<ProcessKind> kinds{coulombCollisions()};
    return kinds;
}

}  // namespace larmor
