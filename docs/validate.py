#!/usr/bin/env python3
"""Runs small scenes whose answers are known, and writes validation.md.

Given the names of checks, it prints their scenes and results instead.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from math import acos, acosh, asinh, atan, atan2, atanh, cos, erf, exp, hypot, pi, radians, sin, sinh, sqrt, tanh
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

DOCS = Path(__file__).resolve().parent
HEAD = """# Validation

Each row compares a run of Larmor with a known answer. All runs use the **default accuracy**: automatic steps, a
tolerance of 0.001, and float64 on the CPU. To judge a run of your own,
[check its accuracy](physics.md#how-far-to-believe-a-run).

The error is Larmor's result minus the known answer, over the known answer. A ± gives the sampling noise, as one
standard deviation. An error within about twice that noise shows no disagreement. The errors of `gyration` and
`stormer` come from the time steps, and shrink with `run.tolerance`.

[`validate.py`](validate.py) computes the answers, makes the runs and writes this page, in under a minute on one core.
Give it a name from the last column to see that check's scene and result:

```sh
python3 docs/validate.py gyration
```
"""
TAIL = """
## What this page does not show

These are simple cases, and none is a comparison with an experiment. Only the Earth's field and the cutoff above Rome
are compared with other programs. [The gallery](gallery.md) has more comparisons with theory, some of it approximate.

[Field models](field-models.md) and [Physics](physics.md) give the references for the authors named here.
"""

# CODATA 2022, in SI units.
C, E, EPS0, DALTON = 299792458.0, 1.602176634e-19, 8.8541878188e-12, 1.66053906892e-27
M_E, M_P, M_D, M_ALPHA = 9.1093837139e-31, 1.67262192595e-27, 3.3435837768e-27, 6.644657345e-27
COULOMB = 1 / (4 * pi * EPS0)
EARTH_B, EARTH_R = 31e-6, 6371e3  # the dipole model's defaults

Particle = dict[str, float]


@dataclass
class Result:
    known: float
    measured: float
    noise: float = 0
    signed: bool = True


@dataclass
class Larmor:
    program: Path
    folder: Path
    shows_scenes: bool

    def call(self, command: str, scene: str, *flags: str) -> Any:
        text = "".join(line.strip() + "\n" for line in scene.strip().splitlines())
        if self.shows_scenes:
            print(text)
        (self.folder / "scene.toml").write_text(text)
        words = [str(self.program), command, "scene.toml", "--json", *flags]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(text + done.stderr)
        return json.loads(done.stdout)

    def summary(self, scene: str, *flags: str) -> Any:
        return self.call("run", scene, "--backend=cpu", "--threads=1", *flags)

    def particles(self, scene: str) -> list[Particle]:
        self.summary(scene, "-o", "end.csv")
        with (self.folder / "end.csv").open() as file:
            return [{key: float(cell) for key, cell in row.items() if key != "status"} for row in csv.DictReader(file)]

    def particle(self, scene: str) -> Particle:
        return self.particles(scene)[0]

    def measure(self, scene: str) -> float:
        return float(self.summary(scene, "--measure")["measures"][0]["measured"])


@dataclass
class Check:
    subject: str
    case: str
    source: str
    unit: str
    run: Callable[[Larmor], Result]

    def row(self, larmor: Larmor) -> str:
        result = self.run(larmor)
        relative = result.measured / result.known - 1
        error = "under 0.000001%" if abs(relative) < 1e-8 else percent(relative, "+" if result.signed else "")
        if result.noise:
            error += " ± " + percent(abs(result.noise / result.known), "")
        answer = f"{result.known:.6g} {self.unit}".strip()
        numbers = " | ".join(cell.replace("-", "\N{MINUS SIGN}", cell.startswith("-")) for cell in (answer, error))
        return f"| {self.case} | {self.source} | {numbers} | `{self.run.__name__}` |\n"


CHECKS: list[Check] = []


def check(subject: str, case: str, source: str, unit: str = "") -> Callable[[Callable[[Larmor], Result]], Check]:
    def register(run: Callable[[Larmor], Result]) -> Check:
        CHECKS.append(Check(subject, case, source, unit, run))
        return CHECKS[-1]

    return register


def percent(fraction: float, sign: str) -> str:
    return format(float(f"{100 * fraction:.2g}"), sign + ".8f").rstrip("0").rstrip(".") + "%"


def mean_of(known: float, values: list[float]) -> Result:
    return Result(known, fmean(values), stdev(values) / sqrt(len(values)))


def integral(f: Callable[[float], float], low: float, high: float, points: int = 20_000) -> float:
    width = (high - low) / points
    return width * sum(f(low + (i + 0.5) * width) for i in range(points))


def solve(slope: Callable[[float, list[float]], list[float]], y: list[float], end: float) -> list[float]:
    """y(end) from y(0), by the classical Runge-Kutta method."""
    steps = 2000
    h = end / steps
    for i in range(steps):
        k = [slope(i * h, y)]
        for part in (h / 2, h / 2, h):
            k.append(slope(i * h + part, [a + part * b for a, b in zip(y, k[-1], strict=True)]))
        y = [a + h * (p + 2 * q + 2 * r + s) / 6 for a, p, q, r, s in zip(y, *k, strict=True)]
    return y


def gamma_and_speed(electronvolts: float, mass: float) -> tuple[float, float]:
    gamma = 1 + electronvolts * E / (mass * C**2)
    return gamma, C * sqrt(1 - gamma**-2)


ORBITS = "Full orbits"


@check(ORBITS, "Gyrofrequency of a 1 MeV electron in 1 T", "qB/2πγm", "GHz")
def gyration(larmor: Larmor) -> Result:
    frequency = E / (2 * pi * gamma_and_speed(1e6, M_E)[0] * M_E)
    end = larmor.particle(f"""
        run.duration = {20 / frequency}
        field = [{{type = "uniform", B = [0, 0, 1]}}]
        [[source]]
        species = "electron"
        velocity = {{distribution = "beam", energy = "1 MeV", direction = [1, 0, 0]}}
    """)
    return Result(frequency / 1e9, frequency / 1e9 * (1 + atan2(end["vy"], end["vx"]) / (40 * pi)))


@check(ORBITS, "E×B drift of a proton in 1 kV/m and 0.1 T", "E/B (Chen)", "km/s")
def exb(larmor: Larmor) -> Result:
    end = larmor.particle("""
        run.duration = 1e-4
        field = [{type = "uniform", E = [0, 1000, 0], B = [0, 0, 0.1]}]
        source = [{species = "proton"}]
    """)
    return Result(10, (end["x"] + M_P * end["vy"] / (E * 0.1)) / end["t"] / 1e3)


@check(ORBITS, "∇B drift, with a gyroradius ρ of L/100", "vρ/2L, to first order (Chen)", "v")
def grad_b(larmor: Larmor) -> Result:
    end = larmor.particle("""
        units = "normalized"
        run.duration = 5000
        field = [{type = "gradient-b", B0 = 1, L = 100}]
        source = [{charge = 1, mass = 1, position = [0, 1, 0], velocity = [1, 0, 0]}]
    """)
    return Result(1 / 200, (end["y"] - end["vx"] / (1 + end["x"] / 100)) / end["t"])


@check(ORBITS, "Loss from a mirror of ratio R = 4", "1 − √(1 − 1/R) (Post)", "%")
def loss_cone(larmor: Larmor) -> Result:
    summary = larmor.summary("""
        units = "normalized"
        run.duration = 250
        field = [{type = "magnetic-mirror", B0 = 1, ratio = 4, L = 50}]
        source = [{charge = 1, mass = 1, count = 40_000, velocity = {distribution = "isotropic", energy = 0.5}}]
        wall = [{shape = "cylinder", radius = 20, length = 100}]
    """)
    return Result(100 * (1 - sqrt(0.75)), 100 * summary["lost_fraction"], 100 * summary["lost_fraction_error"])


@check(ORBITS, "Deflection of a 5 MeV alpha aimed 20 fm from a gold nucleus", "Rutherford's formula", "deg")
def rutherford(larmor: Larmor) -> Result:
    end = larmor.particle("""
        run = {duration = 2e-15, relativistic = false}
        field = [{type = "point-charge", charge = "79 e"}]
        [[source]]
        species = "alpha"
        position = [2e-14, 0, -1e-8]
        velocity = {distribution = "beam", energy = "5 MeV"}
    """)
    return Result(360 / pi * atan(COULOMB * 79 * E / (5e6 * 2e-14)), 180 / pi * atan2(end["vx"], end["vz"]))


@check(ORBITS, "Kick to a 10 MeV electron from a 1 mm slab of B, 10 m away", "sin θ = q∫B dz/p", "mrad")
def thin_slab(larmor: Larmor) -> Result:
    gamma, speed = gamma_and_speed(1e7, M_E)
    end = larmor.particle("""
        run.duration = 4e-8
        field = [{type = "formula", B = [0, "0.5*exp(-((z - 10)/0.001)^2)", 0]}]
        source = [{species = "electron", velocity = {distribution = "beam", energy = "10 MeV"}}]
    """)
    sine = E * 0.5e-3 * sqrt(pi) / (gamma * M_E * speed)
    return Result(1e3 * atan2(sine, sqrt(1 - sine**2)), 1e3 * atan2(end["vx"], end["vz"]))


@check(ORBITS, "Drift of a charge in a plane wave with a₀ = 2", "ca₀²/(4 + a₀²)", "c")
def plane_wave(larmor: Larmor) -> Result:
    end = larmor.particle("""
        units = "normalized"
        run = {duration = "40*pi", relativistic = true}
        field = [{type = "plane-wave", E0 = 2}]
        source = [{charge = 1, mass = 1}]
    """)
    return Result(0.5, end["z"] / end["t"])


@check(ORBITS, "Energy of a 1 keV proton after B slowly triples", "μ is conserved (Chen)", "keV")
def induction(larmor: Larmor) -> Result:
    end = larmor.particle("""
        run.duration = 1e-4
        field = [{type = "uniform", B = [0, 0, "0.1*(1 + 2*t/1e-4)"]}]
        [[source]]
        species = "proton"
        position = [0, "sqrt(2*m_p*1 keV)/(e*0.1 T)", 0]
        velocity = {distribution = "beam", energy = "1 keV", direction = [1, 0, 0]}
    """)
    return Result(3, end["energy"] / 1e3)


CENTRES = "Guiding centres"
BELT_RADIUS, BELT_PITCH = 5 * EARTH_R, radians(40)


def belt(measure: str) -> str:
    return f"""
        run = {{duration = 200, pusher = "guiding-centre"}}
        field = [{{type = "dipole"}}]
        wall = [{{shape = "plane", action = "count", direction = "along"}}]
        measure = [{{name = "result", {measure}}}]
        [[source]]
        species = "electron"
        position = [{BELT_RADIUS}, 0, 0]
        velocity = {{distribution = "pitch", energy = "2 MeV", pitch = "{BELT_PITCH} rad"}}
    """


def along_bounce(f: Callable[[float, float], float]) -> float:
    """The integral of f(latitude, B/B_equator) v dt over a quarter of a bounce, in units of BELT_RADIUS."""

    def strength(latitude: float) -> float:
        return sqrt(1 + 3 * sin(latitude) ** 2) / cos(latitude) ** 6

    mirror = 0.0
    for bit in range(50):
        mirror += 2**-bit * (strength(mirror + 2**-bit) * sin(BELT_PITCH) ** 2 < 1 and mirror + 2**-bit < pi / 2)

    def integrand(angle: float) -> float:  # this variable removes the singularity at the mirror point
        latitude = mirror * sin(angle)
        length = cos(latitude) * sqrt(1 + 3 * sin(latitude) ** 2) * mirror * cos(angle)
        return f(latitude, strength(latitude)) * length / sqrt(1 - strength(latitude) * sin(BELT_PITCH) ** 2)

    return integral(integrand, 0, pi / 2, 500)


@check(CENTRES, "Bounce period of a 2 MeV electron in a dipole, at L = 5 and 40°", "The bounce integral (Walt)", "s")
def bounce(larmor: Larmor) -> Result:
    period = 4 * BELT_RADIUS / gamma_and_speed(2e6, M_E)[1] * along_bounce(lambda latitude, b: 1)
    return Result(period, larmor.measure(belt('statistic = "period", wall = 0')))


@check(CENTRES, "Its drift period round the Earth", "The drift, averaged over a bounce (Walt)", "s")
def drift(larmor: Larmor) -> Result:
    def shape(latitude: float, b: float) -> float:
        s = sin(latitude) ** 2
        return (1 - b * sin(BELT_PITCH) ** 2 / 2) * (1 - s**2) / (1 + 3 * s) ** 2

    gamma, speed = gamma_and_speed(2e6, M_E)
    rate = 3 * gamma * M_E * speed**2 * BELT_RADIUS / (E * EARTH_B * EARTH_R**3)
    rate *= along_bounce(shape) / along_bounce(lambda latitude, b: 1)
    end = larmor.particle(belt('of = "t"'))
    return Result(2 * pi / rate, 2 * pi * end["t"] / (atan2(end["y"], end["x"]) % (2 * pi)))


@check(CENTRES, "Final over initial canonical momentum in a G-EQDSK tokamak: worst of 100 ions, 1 ms", "Axisymmetry")
def tokamak(larmor: Larmor) -> Result:
    worst = larmor.measure("""
        run = {duration = 1e-3, pusher = "guiding-centre"}
        # With a second field, however weak, the momentum is not corrected.
        field = [{type = "file", path = "builtin:double-null.geqdsk"}, {type = "uniform", B = [0, 0, 1e-20]}]
        measure = [{name = "result", statistic = "least", of = "-abs(momentum/momentum_0 - 1)"}]
        [[source]]
        species = "deuteron"
        count = 100
        position = {shape = "flux", psi = 0.4}
        velocity = {distribution = "isotropic", energy = "10 keV"}
    """)
    return Result(1, 1 - worst, signed=False)


@check(CENTRES, "Final over initial flux in a VMEC stellarator: worst of 100 slow electrons, 6 km", "Flux surfaces")
def stellarator(larmor: Larmor) -> Result:
    worst = larmor.measure("""
        run = {duration = 1e-2, pusher = "guiding-centre"}
        field = [{type = "file", path = "builtin:rotating-ellipse.nc"}]
        measure = [{name = "result", statistic = "least", of = "-abs(psi/psi_0 - 1)"}]
        [[source]]
        species = "electron"
        count = 100
        position = {shape = "flux", psi = 0.5}
        velocity = {distribution = "pitch", energy = "1 eV", pitch = "0 deg"}
    """)
    return Result(1, 1 - worst, signed=False)


EARTH = "The Earth"


@check(EARTH, "IGRF-14 field strength, at the worst of 24 places and dates", "The program ppigrf", "nT")
def igrf(larmor: Larmor) -> Result:
    results = []
    with (DOCS.parent / "tests/data/igrf14.csv").open() as file:
        for date, *cells in list(csv.reader(file))[1:]:
            kilometres, colatitude, longitude, *field = map(float, cells)
            r, theta, phi = 1e3 * kilometres, radians(colatitude), radians(longitude)
            at = f"--at={r * sin(theta) * cos(phi)},{r * sin(theta) * sin(phi)},{r * cos(theta)}"
            answer = larmor.call("field", f'field = [{{type = "igrf", date = "{date}"}}]', at)
            results.append(Result(hypot(*field), 1e9 * hypot(*answer["B"])))
    return max(results, key=lambda result: abs(result.measured / result.known - 1))


def cutoff(larmor: Larmor, known: float, field: str, up: list[float], low: float, high: float, count: int) -> Result:
    """Antiprotons go up from 6389 km, with rigidities from `low` to `high` GV. Those that escape are allowed."""
    summary = larmor.summary(f"""
        run.duration = 3
        field = [{{{field}}}]
        wall = [{{shape = "sphere", role = "obstacle", radius = "6388 km"}}, {{shape = "sphere", radius = "25 R_E"}}]
        [[source]]
        species = "antiproton"
        count = {count}
        position = {[6389e3 * part for part in up]}
        velocity = {{distribution = "cone", rigidity = ["{low} GV", "{high} GV"], angle = 0, axis = {up}}}
    """)
    allowed = summary["walls"][1]["fraction"]
    return Result(known, high - (high - low) * allowed, (high - low) * sqrt(allowed * (1 - allowed) / count))


@check(EARTH, "Vertical cutoff on a dipole's equator", "Størmer's cB₀R³/4r²", "GV")
def stormer(larmor: Larmor) -> Result:
    return cutoff(
        larmor, C * EARTH_B * EARTH_R**3 / (4 * 6389e3**2) / 1e9, 'type = "dipole"', [1, 0, 0], 14.6, 14.8, 4000
    )


@check(EARTH, "Effective vertical cutoff above Rome in 2020", "[The program OTSO](physics.md#the-earth)", "GV")
def rome(larmor: Larmor) -> Result:
    north, east = radians(41.67), radians(12.47)
    up = [cos(north) * cos(east), cos(north) * sin(east), sin(north)]
    return cutoff(larmor, 6.247, 'type = "igrf", date = 2020', up, 4.5, 7, 20_000)


COLLISIONS = "Collisions"
HELANDER = "(Helander and Sigmar)"


def chandrasekhar(x: float) -> float:
    return (erf(x) - 2 * x * exp(-(x**2)) / sqrt(pi)) / (2 * x**2)


def plasma(species: str, temperature: str) -> str:
    return (
        f'{{type = "coulomb", species = "{species}", density = 1e20, temperature = "{temperature}", coulomb_log = 16}}'
    )


def coulomb_rate(charge: float, mass: float) -> float:
    return 1e20 * 16 * (charge * E) ** 2 / (4 * pi * EPS0**2 * mass**2)


@check(COLLISIONS, "Energy of 3.5 MeV alphas after 0.2 s in a 10 keV plasma", f"The mean drag {HELANDER}", "MeV")
def slowing_down(larmor: Larmor) -> Result:
    def power(time: float, energy: list[float]) -> list[float]:
        speed, total = sqrt(2 * energy[0] / M_ALPHA), 0.0
        for mass in (M_E, M_D):
            x = speed / sqrt(2e4 * E / mass)
            total += erf(x) - 2 * (1 + M_ALPHA / mass) * x**2 * chandrasekhar(x)
        return [M_ALPHA * coulomb_rate(2 * E, M_ALPHA) * total / speed]

    alphas = larmor.particles(f"""
        run = {{duration = 0.2, relativistic = false}}
        collision = [{plasma("electron", "10 keV")}, {plasma("deuteron", "10 keV")}]
        source = [{{species = "alpha", count = 10_000, velocity = {{distribution = "beam", energy = "3.5 MeV"}}}}]
    """)
    return mean_of(solve(power, [3.5e6 * E], 0.2)[0] / E / 1e6, [each["energy"] / 1e6 for each in alphas])


@check(COLLISIONS, "Mean cosine of the deflection of 2 keV electrons by cold ions, at νt = 1", f"exp(−νt) {HELANDER}")
def pitch_scattering(larmor: Larmor) -> Result:
    electrons = larmor.particles(f"""
        run = {{duration = {(4e3 * E / M_E) ** 1.5 / coulomb_rate(E, M_E)}, relativistic = false}}
        collision = [{plasma("Ar+", "1 eV")}]
        source = [{{species = "electron", count = 40_000, velocity = {{distribution = "beam", energy = "2 keV"}}}}]
    """)
    return mean_of(exp(-1), [each["vz"] / hypot(each["vx"], each["vy"], each["vz"]) for each in electrons])


@check(COLLISIONS, "Final mean energy of 3 keV protons in a 1 keV plasma", "3T/2", "keV")
def equilibrium(larmor: Larmor) -> Result:
    protons = larmor.particles(f"""
        run.duration = 0.015
        collision = [{plasma("deuteron", "1 keV")}]
        source = [{{species = "proton", count = 10_000, velocity = {{distribution = "beam", energy = "3 keV"}}}}]
    """)
    return mean_of(1.5, [each["energy"] / 1e3 for each in protons])


@check(
    COLLISIONS,
    "Drift of 40 u ions through a 4 u gas, at a constant collision rate ν",
    "qE/ν over the reduced mass",
    "m/s",
)
def mobility(larmor: Larmor) -> Result:
    ions = larmor.particles("""
        run.duration = 1.2e-5
        field = [{type = "uniform", E = [0, 0, 1000]}]
        collision = [{type = "gas", mass = "4 u", rate = 1e7, temperature = "300 K"}]
        source = [{charge = "1 e", mass = "40 u", count = 10_000}]
    """)
    return mean_of(E * 1000 / (1e7 * DALTON * 40 * 4 / 44), [each["vz"] for each in ions])


@check(COLLISIONS, "Share of a beam that crosses a gas jet without charge exchange", "exp(−σ∫n dz)")
def charge_exchange(larmor: Larmor) -> Result:
    ions = larmor.particles("""
        run.duration = 1e-5
        source = [{species = "Ar+", count = 40_000, velocity = [0, 0, 5e4]}]
        [[collision]]
        type = "gas"
        species = "Ar"
        process = "charge-exchange"
        cross_section = 4e-19
        density = "1e21*exp(-((z - 0.3)/0.001)^2)"
        temperature = "300 K"
    """)
    return mean_of(exp(-0.4 * sqrt(pi)), [float(each["vz"] > 4e4) for each in ions])


ELECTRODES = "Electrodes and traps"


def picofarads(larmor: Larmor, walls: str) -> float:
    scene = f"""
        run.steps = 1
        wall = [{walls}]
        source = [{{species = "proton", position = [0, 0, 0.5]}}]
    """
    return float(1e12 * larmor.summary(scene)["walls"][0]["capacitance"])


@check(ELECTRODES, "Capacitance of a thin disc of radius a = 10 cm", "8ε₀a (Jackson)", "pF")
def disc(larmor: Larmor) -> Result:
    return Result(0.8e12 * EPS0, picofarads(larmor, '{shape = "plane", radius = 0.1, voltage = 1}'))


@check(ELECTRODES, "Capacitance of a 10 cm radius sphere, 5 cm clear of a plane", "The series of image charges", "pF")
def sphere_and_plane(larmor: Larmor) -> Result:
    angle = acosh(1.5)
    known = 0.1e12 / COULOMB * sum(sinh(angle) / sinh(n * angle) for n in range(1, 60))
    walls = '{shape = "sphere", radius = 0.1, voltage = 1}, {shape = "plane", center = [0, 0, -0.15], voltage = 0}'
    return Result(known, picofarads(larmor, walls))


@check(ELECTRODES, "Time for a proton to fall between concentric spheres", "The radial Kepler orbit", "ns")
def fall(larmor: Larmor) -> Result:
    end = larmor.particle("""
        run.duration = 2e-6
        source = [{species = "proton", position = [0.03, 0, 0.04]}]
        wall = [{shape = "sphere", radius = 0.01, voltage = -1000},
                {shape = "sphere", radius = 0.08, voltage = 0, role = "container"}]
    """)
    pull, ratio = E / M_P * 1000 / (1 / 0.01 - 1 / 0.08), 0.01 / 0.05
    return Result(1e9 * sqrt(0.05**3 / (2 * pull)) * (sqrt(ratio * (1 - ratio)) + acos(sqrt(ratio))), 1e9 * end["t"])


@check(ELECTRODES, "Secular frequency in a 1 MHz Paul trap, at q = 0.6", "Mathieu's equation (Paul)", "kHz")
def paul_trap(larmor: Larmor) -> Result:
    # From rest at a crest of the drive, x is x0 cos(2 pi f t) after each whole period.
    known = solve(lambda angle, y: [y[1], 0.3 * cos(angle) * y[0]], [1, 0], 2 * pi)[0]
    volts = 0.6 * 40 * DALTON * (2e6 * pi * 1e-3) ** 2 / (4 * E)
    end = larmor.particle(f"""
        run.duration = 1e-6
        field = [{{type = "paul-trap", V = {volts}, frequency = 1e6, r0 = 1e-3}}]
        source = [{{charge = "1 e", mass = "40 u", position = [1e-5, 0, 0]}}]
    """)
    return Result(500 / pi * acos(known), 500 / pi * acos(end["x"] / 1e-5))


@check(ELECTRODES, "Magnetron frequency of a proton in a Penning trap", "Brown and Gabrielse", "kHz")
def penning_trap(larmor: Larmor) -> Result:
    cyclotron, axial = E / M_P, sqrt(E * 100 / M_P) / 5e-3
    rate = (cyclotron - sqrt(cyclotron**2 - 2 * axial**2)) / 2
    end = larmor.particle(f"""
        run.duration = {20 * pi / rate}
        field = [{{type = "penning-trap", V0 = 100, d = 5e-3, B0 = 1}}]
        source = [{{species = "proton", position = [1e-3, 0, 0], velocity = [0, {-1e-3 * rate}, 0]}}]
    """)
    return Result(rate / (2e3 * pi), (20 * pi - atan2(end["y"], end["x"])) / end["t"] / (2e3 * pi))


BEAMS = "Beams, radiation and loads"


@check(BEAMS, "R.m.s. radius of a charged ball, once it has grown threefold", "Gauss's law", "mm")
def explosion(larmor: Larmor) -> Result:
    time = sqrt(1e-9 * M_P / (2 * COULOMB * E * 1e-11)) * (sqrt(6) + asinh(sqrt(2)))
    protons = larmor.particles(f"""
        run = {{duration = {time}, space_charge = true}}
        [[source]]
        species = "proton"
        count = 20_000
        total_charge = 1e-11
        position = {{shape = "sphere", radius = 1e-3}}
    """)
    square = mean_of(9 * 0.6, [1e6 * hypot(each["x"], each["y"], each["z"]) ** 2 for each in protons])
    return Result(sqrt(square.known), sqrt(square.measured), square.noise / (2 * sqrt(square.measured)))


@check(BEAMS, "Mean radius of a 0.5 A, 100 keV electron beam after 20 cm", "The envelope equation, r″ = K/r", "mm")
def envelope(larmor: Larmor) -> Result:
    gamma, speed = gamma_and_speed(1e5, M_E)
    perveance = 2 * COULOMB * E * 0.5 / (M_E * (gamma * speed) ** 3)
    edge = solve(lambda z, r: [r[1], perveance / r[0]], [2e-3, 0], 0.2)[0]
    electrons = larmor.particles("""
        run = {duration = 3e-9, space_charge = true}
        wall = [{shape = "plane", center = [0, 0, 0.2]}]
        [[source]]
        species = "electron"
        count = 40_000
        current = 0.5
        position = {shape = "disc", radius = 2e-3}
        velocity = {distribution = "beam", energy = "100 keV"}
    """)
    # The head of the beam is left out, because it has no charge in front of it.
    arrived = [each for each in electrons if each["z"] > 0.19999 and each["t"] > 1.6e-9]
    return mean_of(2e3 / 3 * edge, [1e3 * hypot(each["x"], each["y"]) for each in arrived])


@check(BEAMS, "Gain of a 10 MeV proton on the axis of a 400 MHz pillbox", "A separate integration along z", "keV")
def cavity(larmor: Larmor) -> Result:
    def slope(z: float, y: list[float]) -> list[float]:
        return [4e6 * sin(8e8 * pi * y[1]), 1 / gamma_and_speed(y[0], M_P)[1]]

    end = larmor.particle("""
        run.duration = 2e-9
        source = [{species = "proton", velocity = {distribution = "beam", energy = "10 MeV"}}]
        [[field]]
        type = "formula"
        coordinates = "cylindrical"
        define = ["w = 2*pi*400 MHz", "E0 = 4 MV/m*(z >= 0)*(z < 5 cm)"]
        E = [0, 0, "E0*j0(w*r/c)*sin(w*t)"]
        B = [0, "E0/c*j1(w*r/c)*cos(w*t)", 0]
    """)
    return Result(solve(slope, [1e7, 0], 0.05)[0] / 1e3 - 1e4, end["energy"] / 1e3 - 1e4)


@check(BEAMS, "An electron's γ, from 500, after radiating for 10 ns in 1000 T", "Landau and Lifshitz")
def radiation(larmor: Larmor) -> Result:
    end = larmor.particle("""
        run = {duration = 1e-8, radiation = "landau-lifshitz"}
        field = [{type = "uniform", B = [1000, 0, 0]}]
        source = [{species = "electron", velocity = {distribution = "beam", energy = "499*m_e*c^2"}}]
    """)
    rate = E**4 * 1000**2 / (6 * pi * EPS0 * (M_E * C) ** 3)
    return Result(1 / tanh(rate * 1e-8 + atanh(1 / 500)), 1 + end["energy"] * E / (M_E * C**2))


@check(BEAMS, "Power on a disc, one radius away from a 1 kW point source", "Its solid angle", "W")
def wall_load(larmor: Larmor) -> Result:
    summary = larmor.summary("""
        run.duration = 1e-7
        wall = [{shape = "plane", center = [0, 0, 0.2], radius = 0.2}]
        [[source]]
        species = "alpha"
        count = 400_000
        power = 1000
        velocity = {distribution = "isotropic", energy = "3.5 MeV"}
    """)
    return Result(500 * (1 - sqrt(0.5)), summary["walls"][0]["power"], 1000 * summary["lost_fraction_error"])


def main() -> None:
    by_name = {each.run.__name__: each for each in CHECKS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CHECK", help=", ".join(by_name))
    parser.add_argument("--program", type=Path, default=DOCS.parent / "build/bin/larmor-cli", help="larmor-cli's path")
    options = parser.parse_args()
    if unknown := set(options.names) - set(by_name):
        parser.error(f"there is no check named {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        larmor = Larmor(options.program.resolve(), Path(folder), shows_scenes=bool(options.names))
        if options.names:
            for name in options.names:
                print(by_name[name].row(larmor))
            return
        page = HEAD
        for subject in dict.fromkeys(each.subject for each in CHECKS):
            page += (
                f"\n## {subject}\n\n| Case | Source of the answer | Answer | Error | Check |\n|---|---|---|---|---|\n"
            )
            page += "".join(each.row(larmor) for each in CHECKS if each.subject == subject)
    (DOCS / "validation.md").write_text(page + TAIL)


if __name__ == "__main__":
    main()
