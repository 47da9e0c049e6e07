// The baseline for the CPU back end: `crossed-fields` as people first write it. One core, an array of structures, and
// each particle taken through all its steps in turn, optimised but not vectorised. Prints pushes a second.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/stopwatch.h"

namespace {

struct Vector {
    float x, y, z;
};

struct Body {
    Vector position, velocity;
};

Vector operator+(Vector a, Vector b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

Vector operator*(float factor, Vector a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}

Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

[[gnu::noinline]] void push(std::vector<Body>& bodies, Vector electric, Vector magnetic, float dt, int steps) {
    const Vector t = dt / 2 * magnetic;
    const Vector s = 2 / (1 + t.x * t.x + t.y * t.y + t.z * t.z) * t;
    for (Body& body : bodies) {
        for (int step = 0; step < steps; ++step) {
            const Vector minus = body.velocity + dt / 2 * electric;
            body.velocity = minus + cross(minus + cross(minus, t), s) + dt / 2 * electric;
            body.position = body.position + dt * body.velocity;
        }
    }
}

}  // namespace

int main() {
    constexpr int particles = 50'000;
    constexpr int steps = 1000;
    std::vector<double> seconds;
    for (int repeat = 0; repeat < 5; ++repeat) {
        std::vector<Body> bodies(particles);
        const larmor::Stopwatch stopwatch;
        push(bodies, {10, 0.1F, 0.1F}, {0.1F, 0.1F, 10}, 1e-3F, steps);
        seconds.push_back(stopwatch.seconds());
        constexpr float exactVy = -1.8413F;
        if (!(std::abs(bodies.back().velocity.y - exactVy) < 1e-3F)) return 1;
    }
    std::ranges::sort(seconds);
    fmt::print("{}\n", double(particles) * steps / seconds[seconds.size() / 2]);
}
