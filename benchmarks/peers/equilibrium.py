"""Guiding centres of alphas born on s = 0.5 of a VMEC equilibrium, against SIMSOPT and ESSOS in Boozer coordinates.

The reference is ESSOS's eighth-order method with short steps, summing the Fourier series directly.
"""

import functools
import json
import sys
from pathlib import Path
from typing import Any

import essos.boozer
import numpy as np
import simsopt.field
import simsopt.mhd
from alphas import CHARGE, CHECKED, ENERGY, MASS, SPEED, Array, Ends, Study
from matching import Comparison, Method, cpu_seconds, match, tolerances

DURATION = 1e-4  # s
SURFACE = 0.5
MODES = 16  # of the Boozer transform, in each angle
COUNT = 512  # for the peers
STEPS = (1200, 1000, 850, 720, 600, 500, 420, 350, 300, 250, 200)  # ns


def to_cartesian(boozer: Any, points: Array) -> Array:
    """From s, theta and zeta."""
    boozer.set_points(np.ascontiguousarray(points))
    r, phi = boozer.R(), points[:, 2:] - boozer.nu()
    return np.hstack([r * np.cos(phi), r * np.sin(phi), boozer.Z()])


def to_boozer(boozer: Any, x: Array) -> Array:
    """Newton's method, from the nearest node of a net on the surface."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    net = np.array([(SURFACE, theta, zeta) for theta in angles for zeta in angles])
    points: Array = net[np.linalg.norm(to_cartesian(boozer, net) - x[:, None], axis=2).argmin(axis=1)]
    for _ in range(12):
        here = to_cartesian(boozer, points)
        if abs(here - x).max() < 1e-9:
            return points
        slopes = np.stack([(to_cartesian(boozer, points + 1e-6 * axis) - here) / 1e-6 for axis in np.eye(3)], axis=-1)
        points = points + np.linalg.solve(slopes, (x - here)[..., None])[..., 0]
    sys.exit("The alphas' Boozer coordinates were not found.")


def compare(wout: Path) -> list[Comparison]:
    start = cpu_seconds()
    vmec = simsopt.mhd.Vmec(str(wout))
    if vmec.wout.lasym or vmec.wout.betatotal > 1e-4:
        sys.exit(f"{wout} must be a vacuum field with stellarator symmetry: the peers use their shortcuts for those.")
    boozer = simsopt.field.BoozerRadialInterpolant(vmec, order=3, mpol=MODES, ntor=MODES, no_K=True)
    transform_seconds = cpu_seconds() - start
    periods, handedness = int(vmec.wout.nfp), int(vmec.wout.signgs)

    path = json.dumps(str(wout), ensure_ascii=False)
    tables = f'field = [{{ type = "file", path = {path} }}]\nwall = [{{ shape = "plasma-edge" }}]'
    study = Study("equilibrium", "guiding-centre", DURATION, tables, f'{{ shape = "flux", psi = {SURFACE} }}')
    births = study.births()
    points, pitch = to_boozer(boozer, births.x[:COUNT]), births.pitch[:COUNT]

    def essos_field(**options: Any) -> Any:
        bx = boozer.booz.bx
        spectrum = bx.s_b, bx.bmnc_b, bx.xm_b, bx.xn_b, bx.iota, bx.Boozer_G, bx.Boozer_I
        return essos.boozer.BoozerField.from_booz(
            *spectrum, dpsi_ds=boozer.psi0, nfp=periods, signgs=handedness, **options
        )

    def trace_essos(field: Any, method: str, count: int, step: float) -> Ends:
        """The step is in ns."""
        run = {"tmax": DURATION, "timestep": 1e-9 * step, "method": method, "n_save": 2}
        alpha = {"speed": SPEED, "mass": MASS, "charge": CHARGE}
        result = essos.boozer.trace_boozer(field, *points[:count].T, pitch[:count], **run, **alpha, progress=False)
        return Ends(result.states[:, -1, :3])

    reference = to_cartesian(boozer, trace_essos(essos_field(angle_grid=None), "dopri8", CHECKED, 200).x)
    peer = functools.partial(study.peer, reference=reference, to_cartesian=functools.partial(to_cartesian, boozer))

    def simsopt_method(degree: int, cells: int) -> Method:
        ranges = (0, 1, cells), (0, np.pi, cells), (0, 2 * np.pi / periods, cells)
        field = simsopt.field.InterpolatedBoozerField(boozer, degree, *ranges, nfp=periods, stellsym=True)
        # SIMSOPT takes the coordinates as right-handed, which reverses the drifts if they are not. So does the charge.
        alpha = MASS, handedness * CHARGE, ENERGY
        stops = [simsopt.field.MaxToroidalFluxStoppingCriterion(1)]

        def trace(tolerance: float) -> Ends:
            paths, _ = simsopt.field.trace_particles_boozer(
                field, points, SPEED * pitch, DURATION, *alpha, tolerance, None, [], stops, "gc_vac", True
            )
            return Ends(np.array(paths)[:, -1, 1:4])

        label = f"grid of degree {degree}, tolerance {{:g}}"
        return peer("SIMSOPT", label, tolerances(1e-4, 1e-8), trace, grid_seconds=transform_seconds)

    def essos_method(method: str) -> Method:
        start = cpu_seconds()
        trace = functools.partial(trace_essos, essos_field(), method, COUNT)
        seconds = cpu_seconds() - start
        label = f"quintic grid, {method}, steps of {{:g}} ns"
        return peer("ESSOS", label, STEPS, trace, grid_seconds=transform_seconds + seconds)

    larmor = study.larmor(reference)
    peers = [simsopt_method(degree=3, cells=10), essos_method("rk4"), essos_method("dopri5")]
    return [match("VMEC, guiding centres, an alpha-ms", " mm", larmor, [larmor, *peers])]
