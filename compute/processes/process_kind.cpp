#include "processes/process_kind.h"

namespace larmor {

std::deque<ProcessKind>& processKinds() {
    static std::deque<ProcessKind> kinds;
    return kinds;
}

}  // namespace larmor
