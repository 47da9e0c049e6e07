"""The vertical cutoff rigidity 20 km above Rome, in the IGRF of 2020, against OTSO.

The penumbra is chaotic, so one cutoff is too noisy to rank methods. The error is the share of 1,000 traces across
the penumbra whose fate differs from that in the same program's converged run.
"""

import functools
import multiprocessing
from pathlib import Path
from typing import Any

import numpy as np
import OTSO
from matching import Accuracy, Comparison, Cost, Method, children_seconds, least_seconds, match, run_larmor
from numpy.typing import NDArray

Fates = NDArray[np.bool_]  # whether each trace escapes, in order of rigidity
Scan = tuple[float, float, int]  # GV: the lowest is left out; and the number of traces

LATITUDE, LONGITUDE, ALTITUDE = 41.86, 12.47, 20e3  # geodetic degrees, and m
WHOLE: Scan = (0, 20, 2000)
PENUMBRA: Scan = (5.5, 6.5, 1000)
FLIGHT = 4  # s: a trace that lasts longer is trapped
COPIES = 4  # of the job in one process, to tell its cost from the set-up
LIGHT, PROTON = 299792458, 0.93827208943  # m/s and GeV


def larmor_scene(scan: Scan, copies: int = 1) -> str:
    north, east = np.radians([LATITUDE, LONGITUDE])
    up = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    equator, eccentricity2 = 6378137, 6.69437999e-3  # WGS 84
    normal = equator / np.sqrt(1 - eccentricity2 * up[2] ** 2)
    start = (normal + ALTITUDE) * up - [0, 0, eccentricity2 * normal * up[2]]
    rigidities = np.tile(np.linspace(scan[0], scan[1], scan[2] + 1)[1:, None], (copies, 1))
    velocities = LIGHT * rigidities / np.hypot(rigidities, PROTON) * up
    rows = np.hstack([np.broadcast_to(start, velocities.shape), velocities])
    np.savetxt("traces.csv", rows, delimiter=",", header="x,y,z,vx,vy,vz", comments="")
    Path("cutoff.toml").write_text(
        f"""field = [{{ type = "igrf", date = 2020 }}]
        source = [{{ path = "traces.csv", species = "antiproton" }}]
        run = {{ duration = {FLIGHT} }}
        wall = [
            {{ shape = "sphere", radius = "25 R_E" }},
            {{ shape = "sphere", role = "obstacle", radius = {np.linalg.norm(start) - 1} }},
        ]
        """
    )
    return "cutoff.toml"


def larmor_fates(scan: Scan, tolerance: float) -> Fates:
    run_larmor(larmor_scene(scan), f"--set=run.tolerance={tolerance}", "--output=ends.csv")
    ends = np.genfromtxt("ends.csv", delimiter=",", names=True)
    return np.asarray(np.sqrt(ends["x"] ** 2 + ends["y"] ** 2 + ends["z"] ** 2) > 24.9 * 6371e3)


def run_otso(function: Any, scan: Scan, method: str, percent: float, copies: int = 1, **search: str) -> Any:
    low, high, count = scan
    return function(
        Stations=[],
        customlocations=[[f"Rome {copy}", LATITUDE, LONGITUDE] for copy in range(copies)],
        datetime_params={"year": 2020, "month": 1, "day": 1, "hour": 0},
        magfield_params={"internalmag": "IGRF", "externalmag": "NONE", "magnetopause": "Sphere", "spheresize": 25},
        rigidity_params={"startrigidity": high, "endrigidity": low, "rigiditystep": (high - low) / count, **search},
        # With a loose limit on the change of speed, the share of a gyration alone sets the step.
        integration_params={
            "intmodel": method,
            "gyropercent": percent,
            "betaerror": 1,
            "maxdistance": 0,
            "maxtime": FLIGHT,
        },
        computation_params={"corenum": 1, "threadnum": 1, "Verbose": False},
    )[0]


@functools.cache
def otso_fates(scan: Scan, method: str, percent: float) -> Fates:
    cells = run_otso(OTSO.cone, scan, method, percent)["Rome 0"]
    return np.array([cell.split(";")[0] == "1" for cell in cells])


def wrong(fates: Fates, reference: Fates) -> Accuracy:
    return Accuracy(100 * float(np.mean(fates != reference)))


def cutoff(penumbra: Fates) -> float:
    low, high, _ = PENUMBRA
    return low + (high - low) * float(np.mean(~penumbra))


def split(one: float, several: float) -> Cost:
    each = (several - one) / (COPIES - 1)
    return Cost(each, max(0, one - each))


def larmor_cost(tolerance: float) -> Cost:
    def seconds(copies: int) -> float:
        scene = larmor_scene(WHOLE, copies)
        return least_seconds(lambda: run_larmor(scene, f"--set=run.tolerance={tolerance}"), children_seconds)

    return split(seconds(1), seconds(COPIES))


def otso_method(method: str, percents: list[float], search: str, reference: Fates) -> Method:
    def cost(percent: float) -> Cost:
        def seconds(copies: int) -> float:
            # Only the worker counts, because OTSO's parent process spins while it waits.
            run = functools.partial(run_otso, OTSO.cutoff, WHOLE, method, percent, copies, rigidityscan=search)
            return least_seconds(run, children_seconds)

        return split(seconds(1), seconds(COPIES))

    def accuracy(percent: float) -> Accuracy:
        return wrong(otso_fates(PENUMBRA, method, percent), reference)

    # The coarsest steps are not the fastest: their wrong traces fly for longer.
    return Method("OTSO", f"{method}, steps of {{:g}}% of a gyration", percents, accuracy, cost, spare=2)


def compare() -> list[Comparison]:
    multiprocessing.set_start_method("fork")  # OTSO's own choice imports everything again for each call
    ours, theirs = larmor_fates(PENUMBRA, 1e-6), otso_fates(PENUMBRA, "6RK", 0.5)
    larmor = Method("Larmor", "", [], lambda tolerance: wrong(larmor_fates(PENUMBRA, tolerance), ours), larmor_cost)
    ladders: dict[str, list[float]] = {
        "4RK": [50, 30, 20, 15, 10, 7, 5, 3, 2, 1],  # 6RK is slower at equal accuracy
        "Boris-Buneman": [10, 5, 3, 2, 1.5, 1, 0.5],
    }
    jobs = {"OFF": "Cutoff, 2,000 traces", "ADAPTIVE": "The same cutoff, where OTSO's search skips most traces"}
    comparisons = [
        match(job, "%", larmor, [otso_method(*ladder, search, theirs) for ladder in ladders.items()])
        for search, job in jobs.items()
    ]
    comparisons[0].notes.append(
        f"Converged, Larmor gives {cutoff(ours):.3f} GV and OTSO {cutoff(theirs):.3f} GV, "
        f"and {wrong(ours, theirs).error:.1f}% of their fates in the penumbra differ."
    )
    return comparisons
