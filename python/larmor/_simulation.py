"""Running a scene."""

import atexit
import json
import warnings
from collections.abc import Iterable
from typing import Any, TypedDict, Unpack

from . import _core
from ._nvrtc import load_nvrtc
from ._progress import Progress, reporter
from ._result import Columns, Result, Table, WallLoad, with_status_names
from ._scene import Scene, SceneLike, scene_of


class LarmorWarning(RuntimeWarning):
    """A reason to doubt a run."""


class RunOptions(TypedDict, total=False):
    every: int | None
    ids: str | Iterable[int]
    sample: int | None
    details: bool
    hits: bool
    plots: bool
    measure: bool
    check_accuracy: bool
    progress: Progress


def whole(name: str, value: float, least: int) -> int:
    if not (least <= value <= 1e15 and value == int(value)):
        raise ValueError(f"{name}: expected a whole number from {least} to 1e15, not {value}")
    return int(value)


def open_session(scene: Scene, backend: str, device: int, threads: int) -> _core.Session:
    if backend != "cpu":
        load_nvrtc()
    return _core.Session(scene._core, backend, device, threads)


def run_to_end(
    session: _core.Session,
    *,
    every: int | None = None,
    ids: str | Iterable[int] = "",
    sample: int | None = None,
    details: bool = False,
    hits: bool = True,
    plots: bool = False,
    measure: bool = False,
    check_accuracy: bool = False,
    progress: Progress = None,
) -> Result:
    if not isinstance(ids, str):
        ids = ",".join(str(whole("ids", each, 0)) for each in ids) or "none"
    if ids and sample is not None:
        raise ValueError("give ids or sample, but not both")
    with reporter(progress) as report:
        summary, particles, snapshots, all_hits, tallies, tables, limiter, normalized, loads = session.run(
            None if every is None else whole("every", every, 1),
            ids,
            None if sample is None else whole("sample", sample, 1),
            bool(details),
            bool(hits),
            bool(plots),
            bool(measure),
            bool(check_accuracy),
            report,
        )
    rows = len(particles["id"])
    orbits = {name: column.reshape(-1, rows) for name, column in with_status_names(snapshots).items()}
    return Result(
        json.loads(summary),
        with_status_names(particles),
        None if every is None else orbits,
        with_status_names(all_hits) if hits else None,
        {name: Table._of(*parts) for name, parts in tallies.items()},
        {name: Table._of(*parts) for name, parts in tables.items()},
        limiter.reshape(-1, 2),
        normalized,
        {
            name: WallLoad(vertices.reshape(-1, 3), triangles.reshape(-1, 3), *of_faces)
            for name, vertices, triangles, *of_faces in loads
        },
    )


def doubts_about(result: Result) -> list[str]:
    misses = [f"{name}: {own.note}" for name, own in result.tallies.items() if own.leaves_some_out]
    return [*result.summary["warnings"], *misses]


# The last run's kernels and maps, for each choice of machine. A thread takes one out while it uses it.
resting: dict[tuple[str, int, int], _core.Session] = {}
atexit.register(resting.clear)


def run(
    scene: SceneLike, backend: str = "auto", *, device: int = 0, threads: int = 0, **options: Unpack[RunOptions]
) -> Result:
    """Runs a scene to its end, with the same numbers as `larmor run`.

    backend, device, threads: where to compute. "auto" is CUDA if it can run; 0 threads is one a core.
    every: keeps a snapshot every so many steps, in `orbits`.
    ids, sample: keeps only those particles, or that many spread evenly. All are still traced.
    details: adds the columns of `--details`.
    hits: False saves the memory of `hits`.
    plots, measure, check_accuracy: as `--tables`, `--measure` and `--check-accuracy`.
    progress: True, False, or a function of the share done. By default a long run shows it in a terminal or a notebook.
    """
    own = scene_of(scene)
    machine = (backend, device, threads)
    session = resting.pop(machine, None)
    if session is None:
        session = open_session(own, *machine)
    else:
        try:
            session.restart(own._core)
        except ValueError:
            resting[machine] = session
            raise
    result = run_to_end(session, **options)
    session.rest()
    resting[machine] = session
    for doubt in doubts_about(result):
        warnings.warn(doubt, LarmorWarning, stacklevel=2)
    return result


class Simulation:
    """A running scene, to step and to look into. It serves one thread at a time."""

    def __init__(self, scene: SceneLike, backend: str = "auto", *, device: int = 0, threads: int = 0) -> None:
        self._scene = Scene(scene)
        self._session = open_session(self._scene, backend, device, threads)
        self._told: set[str] = set()

    def _warn(self, doubts: list[str]) -> None:
        for doubt in doubts:
            start = doubt[:25]  # the same warning with other figures starts with the same words
            if start not in self._told:
                self._told.add(start)
                warnings.warn(doubt, LarmorWarning, stacklevel=3)

    def advance(self, steps: int, progress: Progress = None) -> None:
        """Takes that many steps of dt, or fewer if every particle has ended."""
        with reporter(progress) as report:
            self._session.advance(whole("steps", steps, 0), report)
        self._warn(self._session.warnings())

    def run(self, **options: Unpack[RunOptions]) -> Result:
        """Goes on to the scene's end. The options are those of `larmor.run`; orbits and hits count from now."""
        result = run_to_end(self._session, **options)
        self._warn(doubts_about(result))
        return result

    def update(self, scene: SceneLike) -> None:
        """Changed fields act on the running particles, and tallies start again. Changed sources launch afresh."""
        own = Scene(scene)
        self._session.update(own._core)
        self._scene, self._told = own, set()

    def restart(self, scene: SceneLike | None = None) -> None:
        """Launches the particles afresh. Live columns from before keep their last values."""
        own = self._scene if scene is None else Scene(scene)
        self._session.restart(own._core)
        self._scene, self._told = own, set()

    def column(self, name: str) -> Any:
        """One of the particles' own arrays, with no copy, which each step changes. Read it, but do not write to it.

        The names are x, y, z, ux, uy and uz, where u = γv, and status, which is 0 in flight. On the CPU it is a NumPy
        array. On either back end, the `from_dlpack` of NumPy, CuPy, PyTorch or JAX takes it.
        """
        return self._session.column(name)

    def particles(self, details: bool = False) -> Columns:
        """A copy of the present states, named as the columns of the CSV file."""
        return with_status_names(self._session.particles(details))

    @property
    def step(self) -> int:
        return self._session.state()[0]

    @property
    def time(self) -> float:
        return self._session.state()[1]

    @property
    def dt(self) -> float:
        return self._session.state()[2]

    @property
    def backend(self) -> str:
        """Either "cpu" or "cuda"."""
        return self._session.state()[3]
