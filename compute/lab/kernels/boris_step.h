#pragma once

#include "lab/kernels/both_sides.h"

namespace larmor::lab {

/// Particles with q/m = 1 in uniform fields.
struct BorisProblem {
    long long particles;
    int steps;
    float dt;
    float ex, ey, ez;
    float bx, by, bz;
};

/// The Boris kick. With Literal = double this is what `0.5` means in C++: it pulls the sums round it into float64.
/// With float it is `0.5f`.
template <class Literal>
BOTH_SIDES void kick(float& vx, float& vy, float& vz, const BorisProblem& p) {
    const Literal half = 0.5;
    const Literal one = 1;
    const float tx = half * p.dt * p.bx, ty = half * p.dt * p.by, tz = half * p.dt * p.bz;
    const float scale = 2 * one / (one + tx * tx + ty * ty + tz * tz);
    const float sx = scale * tx, sy = scale * ty, sz = scale * tz;

    // Half the electric impulse, the magnetic rotation, and the other half.
    const float mx = vx + half * p.dt * p.ex, my = vy + half * p.dt * p.ey, mz = vz + half * p.dt * p.ez;
    const float qx = mx + my * tz - mz * ty, qy = my + mz * tx - mx * tz, qz = mz + mx * ty - my * tx;
    vx = mx + qy * sz - qz * sy + half * p.dt * p.ex;
    vy = my + qz * sx - qx * sz + half * p.dt * p.ey;
    vz = mz + qx * sy - qy * sx + half * p.dt * p.ez;
}

/// One step of particle i, straight from memory and back. The arrays might overlap for all the compiler knows, so it
/// must really load and store them.
template <class Literal, class Layout>
BOTH_SIDES void stepInMemory(const Layout& position, const Layout& velocity, long long i, const BorisProblem& p) {
    float vx = velocity.x(i), vy = velocity.y(i), vz = velocity.z(i);
    kick<Literal>(vx, vy, vz, p);
    velocity.x(i) = vx;
    velocity.y(i) = vy;
    velocity.z(i) = vz;
    position.x(i) += p.dt * vx;
    position.y(i) += p.dt * vy;
    position.z(i) += p.dt * vz;
}

/// All the steps of particle i, with one load and one store.
template <class Literal, class Layout>
BOTH_SIDES void stepsInRegisters(const Layout& position, const Layout& velocity, long long i, const BorisProblem& p) {
    float x = position.x(i), y = position.y(i), z = position.z(i);
    float vx = velocity.x(i), vy = velocity.y(i), vz = velocity.z(i);
    for (int step = 0; step < p.steps; ++step) {
        kick<Literal>(vx, vy, vz, p);
        x += p.dt * vx;
        y += p.dt * vy;
        z += p.dt * vz;
    }
    position.x(i) = x, position.y(i) = y, position.z(i) = z;
    velocity.x(i) = vx, velocity.y(i) = vy, velocity.z(i) = vz;
}

}  // namespace larmor::lab
