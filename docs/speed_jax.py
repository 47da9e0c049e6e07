#!/usr/bin/env python3
"""Times the uniform and dipole cases of speed.md in JAX, and then in Larmor, which must be on PATH."""

import argparse
import json
import math
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

import jax  # type: ignore[import-not-found]
import numpy as np

Array = Any  # of NumPy or JAX
State = tuple[Array, ...]  # x, y, z, vx, vy, vz
Step = Callable[[State], State]

# Those of crossed-fields, where q/m = 1.
DT = 1e-3
E = np.array([10, 0.1, 0.1])
B = np.array([0.1, 0.1, 10])

# Those of the dipole scene, in Earth's radii and steps.
TURN = 9.578833e7 * 31e-6 * 1e-4 / 2
SPEED = 1.3841e7 * 1e-4 / 6371e3


def rotated(v: State, t: State) -> State:
    s = 2 / (1 + t[0] * t[0] + t[1] * t[1] + t[2] * t[2])
    w = [v[i] + v[i - 2] * t[i - 1] - v[i - 1] * t[i - 2] for i in range(3)]
    return tuple(v[i] + w[i - 2] * (s * t[i - 1]) - w[i - 1] * (s * t[i - 2]) for i in range(3))


def drifted(state: State, v: State, dt: float) -> State:
    return (*(state[i] + dt * v[i] for i in range(3)), *v)


def uniform_boris(state: State) -> State:
    e = (E * DT / 2).tolist()
    v = rotated(tuple(state[3 + i] + e[i] for i in range(3)), tuple((B * DT / 2).tolist()))
    return drifted(state, tuple(v[i] + e[i] for i in range(3)), DT)


def uniform_shears(state: State) -> State:
    """Larmor's form of the step. JAX is spared the changes to and from the drifting frame."""
    tangent = math.hypot(*B) * DT / 2
    vx, vy, vz = state[3:]
    vy = vy - 2 * tangent / (1 + tangent**2) * vx
    return drifted(state, (vx + 2 * tangent * vy, vy, vz + float(E @ B) / math.hypot(*B) * DT), DT)


def dipole(state: State) -> State:
    x, y, z = state[:3]
    r2 = x * x + y * y + z * z
    inverse = r2**-0.5 if isinstance(r2, np.ndarray) else jax.lax.rsqrt(r2)
    strength = TURN * inverse**5
    slant = -3 * strength * z
    return drifted(state, rotated(state[3:], (slant * x, slant * y, slant * z + strength * r2)), 1.0)


def ring(count: int) -> State:
    random = np.random.default_rng(1)
    radius, azimuth = random.uniform(3, 5, count), random.uniform(0, 2 * math.pi, count)
    pitch, phase = random.uniform(math.pi / 6, 5 * math.pi / 6, count), random.uniform(0, 2 * math.pi, count)
    across = SPEED * np.sin(pitch)
    position = radius * np.cos(azimuth), radius * np.sin(azimuth), np.zeros(count)
    state = (*position, across * np.cos(phase), across * np.sin(phase), SPEED * np.cos(pitch))
    return tuple(row.astype(np.float32) for row in state)


def rate_of(step: Step, start: State, steps: int, unroll: int) -> float:
    """Pushes a second: the median of five runs, after one that compiles and is checked against NumPy's float64."""
    run = jax.jit(lambda state: jax.lax.fori_loop(0, steps, lambda _, now: step(now), state, unroll=unroll))
    on_device = jax.device_put(start)
    expected = tuple(row[:64].astype(np.float64) for row in start)
    for _ in range(steps):
        expected = step(expected)
    for found, row in zip(run(on_device), expected, strict=True):
        np.testing.assert_allclose(found[:64], row, atol=2e-3 * np.abs(row).max())
    seconds = []
    for _ in range(5):
        began = time.perf_counter()
        jax.block_until_ready(run(on_device))
        seconds.append(time.perf_counter() - began)
    return len(start[0]) * steps / statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1 << 24)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--unroll", type=int, nargs="+", default=[10, 25, 50], help="the best one counts")
    options = parser.parse_args()
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # Larmor needs the card too
    print(f"JAX {jax.__version__} on {jax.devices()[0].device_kind}, G pushes/s")
    start = ring(options.size)
    for step in (uniform_boris, uniform_shears, dipole):
        rates = {unroll: rate_of(step, start, options.steps, unroll) / 1e9 for unroll in options.unroll}
        tried = ", ".join(f"{unroll}: {rate:.4g}" for unroll, rate in rates.items())
        print(f"JAX, {step.__name__}: {max(rates.values()):.4g} (by unrolling, {tried})", flush=True)
    # Larmor runs where JAX did.
    on_cpu = jax.default_backend() == "cpu"
    backend, part = ("cpu", "cpu") if on_cpu else ("cuda", "gpu")
    variants = ("cpu-uniform-all", "cpu-dipole-all") if on_cpu else ("uniform", "dipole")
    flags = [f"--backend={backend}", f"--size={options.size}", f"--steps={options.steps}", "--large-size=0"]
    lab = subprocess.run(["larmor-cli", "bench", "scenes", "--json", *flags], stdout=subprocess.PIPE, check=True)
    for row in json.loads(lab.stdout)["rows"]:
        if row["part"] == part and row["variant"] in variants:
            print(f"Larmor, {row['label']}, {row['size']} particles: {row['pushes_per_second'] / 1e9:.4g}")


if __name__ == "__main__":
    main()
