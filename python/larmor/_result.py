"""What a run gives back."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Columns = dict[str, NDArray[Any]]
STATUSES = np.array(_core.statuses, dtype=object)


def with_status_names(columns: Columns) -> Columns:
    return columns | {"status": STATUSES[columns["status"]]}


class Table(dict[str, NDArray[np.float64]]):
    """A tally or a plot, with a row for each bin as in its CSV file. A column's name may carry its unit: "t (s)"."""

    units: dict[str, str]
    labels: dict[str, str]
    logarithmic: dict[str, bool]
    bins: tuple[int, ...]
    """Of each axis. `table["total"].reshape(table.bins, order="F")` is the histogram."""
    note: str
    leaves_some_out: bool
    """Whether some entries fell outside the bins, or had no weight. The note says how many."""

    @classmethod
    def _of(
        cls,
        columns: list[tuple[str, str, str, int, bool]],
        values: NDArray[np.float64],
        note: str,
        leaves_some_out: bool,
    ) -> "Table":
        names, labels, units, bins, logarithmic = zip(*columns, strict=True)
        table = cls(zip(names, values.reshape(-1, len(names)).T.copy(), strict=True))
        table.units, table.labels = dict(zip(names, units, strict=True)), dict(zip(names, labels, strict=True))
        table.logarithmic = dict(zip(names, logarithmic, strict=True))
        table.bins, table.note = tuple(count for count in bins if count > 0), note
        table.leaves_some_out = leaves_some_out
        return table

    def __missing__(self, heading: str) -> NDArray[np.float64]:
        for name, unit in self.units.items():
            if heading == f"{name} ({unit})":
                return self[name]
        raise KeyError(f"{heading}; the columns are {', '.join(self)}")


@dataclass
class WallLoad:
    """The load on each triangular face of a wall, as in its .vtp file."""

    vertices: NDArray[np.float64] = field(repr=False)
    """Of the shape (n, 3)."""
    triangles: NDArray[np.int32] = field(repr=False)
    """Three rows of `vertices` for each face."""
    area: NDArray[np.float64] = field(repr=False)
    power_density: NDArray[np.float64] = field(repr=False)
    """In W/m²."""
    power_density_error: NDArray[np.float64] = field(repr=False)
    """One standard deviation."""


@dataclass
class Result:
    """Arrays are named as the columns of the CSV files, in SI units with energies in eV."""

    summary: dict[str, Any]
    """The keys of `larmor run --json`."""
    particles: Columns = field(repr=False)
    """The final states. A lost particle keeps the time, place and velocity of its loss."""
    orbits: Columns | None = field(repr=False)
    """With `every`: the same columns, of the shape (snapshots, particles)."""
    hits: Columns | None = field(repr=False)
    """A row for each time that a particle met a wall or left a map."""
    tallies: dict[str, Table] = field(repr=False)
    plots: dict[str, Table] = field(repr=False)
    """With `plots=True`: the built-in plots, as `--tables` writes them."""
    limiter: NDArray[np.float64] = field(repr=False)
    """The corners (r, z) of the scene's limiter, if it has one."""
    normalized: bool = field(repr=False)
    loads: dict[str, WallLoad] = field(repr=False, default_factory=dict)
    """Where a source gives a power, a rate or a current: for each wall, by its name in the summary."""

    def plot(self, what: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draws with Matplotlib, and returns the axes.

        `what` is "orbits", "losses", "hits", or the name of a tally or a plot. By default it is the orbits if they
        were kept, or else the first tally, or else the losses.
        """
        from ._plot import draw

        return draw(self, what or ("orbits" if self.orbits else next(iter(self.tallies), "losses")), ax)
