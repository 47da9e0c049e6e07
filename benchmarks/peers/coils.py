"""3.5 MeV alphas in the coils of a quasi-axisymmetric stellarator, against SIMSOPT and ESSOS.

The coils are those of Giuliani and others, which SIMSOPT ships, scaled to a reactor. The reference is SciPy's DOP853
in the direct Biot-Savart sum, so an error includes that of the program's grid.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diffrax
import essos.coils
import essos.dynamics
import essos.fields
import jax.numpy as jnp  # type: ignore[import-not-found]
import numpy as np
import simsopt.configs
import simsopt.field
import simsoptpp
from alphas import CHARGE, CHECKED, ENERGY, MASS, SPEED, Alphas, Array, Ends, Study
from matching import Comparison, Method, cpu_seconds, match, tolerances
from scipy.integrate import solve_ivp

SCALE = 10  # to a major radius of 10 m
AXIS_FIELD = 5.7  # T
PERIODS = 2
RADII, HEIGHT = (6.5, 13.5), 3.5  # m: the peers' grids, just round the orbits
CENTRE_TIME = 1e-4  # s: about ten turns of the torus
ORBIT_TIME = 2e-6  # s: 87 gyrations, so that the error in their phase is still under a radian
MOST_DRIFT = 0.01  # of the energy in 1 ms


def reactor() -> tuple[Any, Array]:
    """SIMSOPT's field of the coils, and a point on the magnetic axis."""
    curves, currents, axis, _, field = simsopt.configs.get_data("giuliani", length=24, nsurfaces=9)
    factor = SCALE * AXIS_FIELD / field.set_points(axis.gamma()).AbsB().mean()
    for curve in curves:
        curve.x = SCALE * curve.x
    currents = [simsopt.field.Current(factor * current.get_value()) for current in currents]
    coils = simsopt.field.coils_via_symmetries(curves, currents, PERIODS, True)
    return simsopt.field.BiotSavart(coils), SCALE * axis.gamma()[0]


def write_makegrid(field: Any, path: Path) -> None:
    lines = [f"periods {PERIODS}", "begin filament", "mirror NIL"]
    for coil in field.coils:
        points = coil.curve.gamma()
        # Chords lie inside a curve. Moved out by their mean distance from it, they give its field to fourth order.
        points = points - coil.curve.gammadashdash() / (12 * len(points) ** 2)
        lines += [f"{x} {y} {z} {coil.current.get_value()}" for x, y, z in points]
        lines.append("{} {} {} 0 1 modular".format(*points[0]))
    path.write_text("\n".join([*lines, "end\n"]))


def converged(rates: Callable[[Array], Array], start: Array, duration: float) -> Array:
    """Positions at the end. A state is a position, then velocities over SPEED, and rates are for a metre of path."""
    solution = solve_ivp(
        lambda _, state: rates(state.reshape(start.shape)).ravel(),
        (0, SPEED * duration),
        start.ravel(),
        "DOP853",
        rtol=1e-8,
        atol=1e-8,
    )
    return np.asarray(solution.y[:, -1].reshape(start.shape)[:, :3])


def converged_orbits(field: Any, births: Alphas) -> Array:
    def rates(state: Array) -> Array:
        b = field.set_points(state[:, :3].copy()).B()
        return np.hstack([state[:, 3:], CHARGE / (MASS * SPEED) * np.cross(state[:, 3:], b)])

    return converged(rates, np.hstack([births.x, births.v / SPEED])[:CHECKED], ORBIT_TIME)


def converged_centres(field: Any, births: Alphas) -> Array:
    """In a vacuum, the three programs' equations for a guiding centre all reduce to these."""
    x, pitch = births.x[:CHECKED], births.pitch[:CHECKED, None]
    mu = (1 - pitch**2) / (2 * field.set_points(x).AbsB())

    def rates(state: Array) -> Array:
        field.set_points(state[:, :3].copy())
        gradient, strength, along = field.GradAbsB(), field.AbsB(), state[:, 3:]
        b = field.B() / strength
        drift = MASS * SPEED / CHARGE * (along**2 + mu * strength) * np.cross(b, gradient) / strength**2
        return np.hstack([along * b + drift, -mu * (b * gradient).sum(axis=1, keepdims=True)])

    return converged(rates, np.hstack([x, pitch]), CENTRE_TIME)


class Simsopt:
    def __init__(self, exact: Any, degree: int, cells: int) -> None:
        start = cpu_seconds()
        self.degree = degree
        ranges = (*RADII, cells), (0, 2 * np.pi / PERIODS, 2 * cells), (0, HEIGHT, cells // 2)
        self.field = simsopt.field.InterpolatedField(exact, degree, *ranges, nfp=PERIODS, stellsym=True)
        self.field.set_points(np.array([[np.mean(RADII), 0, 0]])).B()  # fills the grid
        self.grid_seconds = cpu_seconds() - start

    def method(self, study: Study, loosest: float, trace: Callable[[float], Ends], reference: Array) -> Method:
        label = f"grid of degree {self.degree}, tolerance {{:g}}"
        return study.peer("SIMSOPT", label, tolerances(loosest, 1e-8), trace, reference, self.grid_seconds)

    def orbits(self, study: Study, births: Alphas, reference: Array) -> Method:
        def trace(tolerance: float) -> Ends:
            # trace_particles would choose its own gyrophases, and then call this.
            follow = functools.partial(simsoptpp.particle_fullorbit_tracing, self.field, phis=[], stopping_criteria=[])
            starts = zip(births.x[:CHECKED], births.v[:CHECKED], strict=True)
            ends = np.array([follow(x, v, MASS, CHARGE, study.duration, tolerance)[0][-1] for x, v in starts])
            return Ends(ends[:, 1:4], ends[:, 4:])

        return self.method(study, 1e-2, trace, reference)

    def centres(self, study: Study, births: Alphas, reference: Array) -> Method:
        def trace(tolerance: float) -> Ends:
            x, along = births.x[:512], SPEED * births.pitch[:512]
            paths, _ = simsopt.field.trace_particles(
                self.field, x, along, study.duration, MASS, CHARGE, ENERGY, tolerance, forget_exact_path=True
            )
            return Ends(np.array(paths)[:, -1, 1:4])

        return self.method(study, 2e-4, trace, reference)


class Essos:
    COUNT = 128  # larger batches are no faster

    def __init__(self, exact: Any) -> None:
        start = cpu_seconds()
        coils = essos.fields.BiotSavart(essos.coils.Coils.from_simsopt(exact.coils, nfp=PERIODS))
        self.field = essos.fields.InterpolatedField(coils, RADII, (-HEIGHT, HEIGHT), nr=32, nz=32, nphi=64, nfp=PERIODS)
        self.field.coefficients.block_until_ready()
        self.grid_seconds = cpu_seconds() - start

    def methods(self, study: Study, births: Alphas, reference: Array) -> list[Method]:
        x, v, pitch = (column[: self.COUNT] for column in births)
        particles = essos.dynamics.Particles(x, pitch, CHARGE, MASS, ENERGY, initial_xyz_fullorbit=x, initial_vxvyvz=v)
        # Forward mode keeps no checkpoints for a gradient.
        common = {"field": self.field, "particles": particles, "adjoint": diffrax.ForwardMode(), "progress": False}

        def trace(model: str, **options: Any) -> Ends:
            tracing = essos.dynamics.Tracing(model=model, maxtime=study.duration, times_to_trace=2, **common, **options)
            ends = np.asarray(tracing.trajectories)[:, -1]
            return Ends(ends[:, :3], ends[:, 3:] if model.startswith("FullOrbit") else None)

        def method(label: str, settings: list[float], run: Callable[[float], Ends]) -> Method:
            return study.peer("ESSOS", f"cubic grid, {label}", settings, run, reference, self.grid_seconds)

        def adaptive(model: str, solver: Any, loosest: float) -> Method:
            return method(
                f"{type(solver).__name__}, tolerance {{:g}}",
                tolerances(loosest, 1e-8),
                # As an array, the tolerance can change without compiling again.
                lambda tolerance: trace(model, solver=solver, rtol=jnp.array(tolerance), timestep=1e-9),
            )

        if study.pusher == "guiding-centre":
            return [adaptive("GuidingCenterAdaptative", solver, 2e-4) for solver in (diffrax.Tsit5(), diffrax.Dopri8())]
        steps = [0.45, 0.4, 0.36, 0.33, 0.3, 0.25, 0.2]
        return [
            method("Boris, steps of {:g} ns", steps, lambda step: trace("FullOrbit_Boris", timestep=1e-9 * step)),
            adaptive("FullOrbitAdaptative", diffrax.Dopri8(), 0.1),
        ]


def compare() -> list[Comparison]:
    exact, on_axis = reactor()
    write_makegrid(exact, Path("coils.qa"))
    tables = 'field = [{ type = "file", path = "coils.qa" }]'
    position = f'{{ shape = "sphere", radius = 0.4, center = {on_axis.tolist()} }}'
    simsopts, essos_grid = [Simsopt(exact, degree=2, cells=24), Simsopt(exact, degree=3, cells=16)], Essos(exact)

    study = Study("orbits", "boris", ORBIT_TIME, tables, position)
    births = study.births()
    reference = converged_orbits(exact, births)
    larmor = study.larmor(reference)
    peers = [grid.orbits(study, births, reference) for grid in simsopts] + essos_grid.methods(study, births, reference)
    comparisons = [
        match("Coils, full orbits, an alpha-ms", " mm", larmor, peers),
        # Runge-Kutta methods match the position at tolerances that ruin the energy long before 1 ms.
        match(f"The same, keeping the energy to {MOST_DRIFT:.0%} in 1 ms", " mm", larmor, peers, MOST_DRIFT),
    ]

    study = Study("centres", "guiding-centre", CENTRE_TIME, tables, position)
    births = study.births()
    reference = converged_centres(exact, births)
    larmor = study.larmor(reference)
    peers = [grid.centres(study, births, reference) for grid in simsopts] + essos_grid.methods(study, births, reference)
    return [*comparisons, match("Coils, guiding centres, an alpha-ms", " mm", larmor, [larmor, *peers])]
