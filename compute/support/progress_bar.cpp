#include "support/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <string>

namespace larmor {
namespace {

constexpr const char* eraseLine = "\r\033[K";

std::string durationText(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
    if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
    return seconds < 2e5 ? fmt::format("{:.1f} h", seconds / 3600) : fmt::format("{:.0f} days", seconds / 86400);
}

}  // namespace

ProgressBar::ProgressBar() : onTerminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (drawn_) std::fputs(eraseLine, stderr);
}

void ProgressBar::show(double shareDone) {
    constexpr int width = 30;
    if (!onTerminal_ || shareDone <= 0 || sinceDrawn_.seconds() < 0.2) return;
    sinceDrawn_.lap();
    drawn_ = true;
    fmt::print(stderr, "{}[{:<{}}] {:3.0f}%  {} left", eraseLine, std::string(std::size_t(shareDone * width), '#'),
               width, std::floor(100 * shareDone), durationText(sinceStart_.seconds() * (1 - shareDone) / shareDone));
}

}  // namespace larmor
