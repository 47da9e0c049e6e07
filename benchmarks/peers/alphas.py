"""What the stellarator jobs share. Larmor draws the alphas, and the peers start from the same ones.

Nothing is relativistic, because the peers are not. A cost is in CPU seconds for one alpha and 1 ms.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matching import Accuracy, Cost, Method, cpu_seconds, least_seconds, run_larmor, tolerances
from numpy.typing import NDArray

Array = NDArray[np.float64]

MASS = 6.6446573450e-27  # kg, CODATA 2022. SIMSOPT's default leaves out the binding energy
CHARGE = 2 * 1.602176634e-19  # C
ENERGY = 3.5e6 * 1.602176634e-19  # J
SPEED = (2 * ENERGY / MASS) ** 0.5
CHECKED = 64  # the first alphas, which are compared with the reference
COUNT = 4096  # for Larmor, whose set-up is in the same process and must not swamp the tracing


class Alphas(NamedTuple):
    x: Array
    v: Array
    pitch: Array  # the cosine


class Ends(NamedTuple):
    x: Array
    v: Array | None = None  # of full orbits


@dataclass
class Study:
    name: str
    pusher: str
    duration: float
    tables: str  # the scene's fields and walls
    position: str

    def __post_init__(self) -> None:
        Path(f"{self.name}.toml").write_text(
            f"""{self.tables}
            run = {{ relativistic = false, pusher = "{self.pusher}", duration = {self.duration} }}
            [[source]]
            species = "alpha"
            count = {COUNT}
            position = {self.position}
            velocity = {{ distribution = "isotropic", energy = "3.5 MeV" }}
            """
        )

    def run(self, *options: str) -> None:
        run_larmor(f"{self.name}.toml", "--output=alphas.csv", *options)

    def read(self, rows: int) -> Alphas:
        table = np.genfromtxt("alphas.csv", delimiter=",", names=True, max_rows=rows)
        x, v = (np.column_stack([table[prefix + axis] for axis in "xyz"]) for prefix in ("", "v"))
        return Alphas(x, v, np.cos(np.radians(table["pitch0"])))

    def births(self) -> Alphas:
        self.run("--details", "--every=1", "--set=run.duration=1e-12")
        return self.read(COUNT)

    def accuracy(self, ends: Ends, reference: Array) -> Accuracy:
        """Medians, in mm, because an alpha on the border of trapping may end anywhere."""
        misses = np.nan_to_num(np.linalg.norm(ends.x[:CHECKED] - reference, axis=1), nan=np.inf)
        drift = 0.0 if ends.v is None else np.median(abs((ends.v**2).sum(axis=1) / SPEED**2 - 1))
        return Accuracy(1e3 * float(np.median(misses)), float(drift) * 1e-3 / self.duration)

    def larmor(self, reference: Array) -> Method:
        def trace(tolerance: float, count: int) -> None:
            self.run(f"--set=run.tolerance={tolerance}", f"--particles={count}", f"--ids=0-{CHECKED - 1}", "--details")

        def accuracy(tolerance: float) -> Accuracy:
            trace(tolerance, CHECKED)
            x, v, _ = self.read(CHECKED)
            return self.accuracy(Ends(x, v if self.pusher == "boris" else None), reference)

        def cost(tolerance: float) -> Cost:
            few, many = (least_seconds(functools.partial(trace, tolerance, count)) for count in (CHECKED, COUNT))
            each = (many - few) / (COUNT - CHECKED)
            return Cost(each * 1e-3 / self.duration, few - CHECKED * each)

        return Method("Larmor", "tolerance {:g}", tolerances(0.1, 1e-3), accuracy, cost)

    def peer(
        self,
        program: str,
        label: str,
        settings: Sequence[float],
        trace: Callable[[float], Ends],
        reference: Array,
        grid_seconds: float,
        to_cartesian: Callable[[Array], Array] = lambda x: x,
    ) -> Method:
        """`trace` follows as many alphas as its program needs to run at full speed, and at least the checked ones."""

        @functools.cache
        def first(setting: float) -> tuple[Ends, float]:
            start = cpu_seconds()
            return trace(setting), cpu_seconds() - start

        def accuracy(setting: float) -> Accuracy:
            x, v = first(setting)[0]
            return self.accuracy(Ends(to_cartesian(x[:CHECKED]), v), reference)

        @functools.cache
        def compiling() -> float:
            """What the very first call took beyond a later one."""
            return max(0, first(settings[0])[1] - least_seconds(lambda: trace(settings[0]), repeats=1))

        def cost(setting: float) -> Cost:
            each = least_seconds(lambda: trace(setting)) / len(first(setting)[0].x)
            return Cost(each * 1e-3 / self.duration, grid_seconds + compiling())

        return Method(program, label, settings, accuracy, cost)
