#include "support/interrupt.h"

#include <atomic>
#include <csignal>

namespace larmor {
namespace {

std::atomic<bool> interruptRequested = false;

void requestInterrupt(int /*signal*/) {
    interruptRequested = true;
}

}  // namespace

void catchInterrupts() {
    std::signal(SIGINT, requestInterrupt);
    std::signal(SIGTERM, requestInterrupt);
}

bool wasInterrupted() {
    return interruptRequested;
}

void stopIfInterrupted() {
    if (interruptRequested) throw Interrupted();
}

}  // namespace larmor
