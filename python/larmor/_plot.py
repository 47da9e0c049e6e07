"""Draws a result. Only this file needs Matplotlib."""

from typing import Any

import numpy as np

from ._result import Columns, Result, Table

try:
    from matplotlib import pyplot
    from matplotlib.axes import Axes
except ImportError as error:
    raise ImportError("plot() needs Matplotlib: pip install matplotlib") from error

MOST_ORBITS = 50
LOST = ["absorbed", "left-map", "non-finite", "too-many-steps"]


def label_of(name: str, unit: str, result: Result) -> str:
    return f"{name} ({unit})" if unit and not result.normalized else name


def draw_orbits(result: Result, orbits: Columns, ax: Any) -> None:
    """In 3D or, on flat axes, along the two directions in which they spread most."""
    chosen = np.s_[:, :: -(-orbits["x"].shape[1] // MOST_ORBITS)]
    waiting = orbits["status"][chosen] == "waiting"
    places = {name: np.where(waiting, np.nan, orbits[name][chosen]) for name in "xyz"}
    names = sorted(sorted("xyz", key=lambda name: -np.ptp(orbits[name]))[: 3 if ax.name == "3d" else 2])
    for i, source in enumerate(orbits["source"][chosen][0]):
        ax.plot(*(places[name][:, i] for name in names), color=f"C{source}", linewidth=0.8)
    ax.set(**{f"{axis}label": label_of(name, "m", result) for axis, name in zip("xyz", names, strict=False)})
    ax.set_aspect("equal", adjustable="datalim")


def draw_losses(result: Result, ax: Axes) -> None:
    particles = result.particles
    lost = np.isin(particles["status"], LOST)
    weights = particles.get("weight", np.ones(len(lost)))
    order = np.argsort(np.abs(particles["t"][lost]))
    shares = np.cumsum([0, *weights[lost][order], 0]) / weights.sum()
    ax.step([0, *particles["t"][lost][order], result.summary["time"]], 100 * shares, where="post")
    ax.set(xlabel=label_of("t", "s", result), ylabel="lost (%)", ylim=(0, None))


def draw_hits(result: Result, hits: Columns, ax: Axes) -> None:
    ax.fill(*result.limiter.T, fill=False)
    dots = ax.scatter(np.hypot(hits["x"], hits["y"]), hits["z"], c=hits["t"], s=6, zorder=2)
    ax.figure.colorbar(dots, label=label_of("t", "s", result))
    ax.set(xlabel=label_of("r", "m", result), ylabel=label_of("z", "m", result))
    ax.set_aspect("equal", adjustable="datalim")


def draw_table(table: Table, ax: Axes) -> None:
    names = list(table)
    labels = [table.labels[name] + (f" ({table.units[name]})" if table.units[name] else "") for name in names]
    ax.set(xlabel=labels[0], ylabel=labels[1], xscale="log" if table.logarithmic[names[0]] else "linear")
    if len(table.bins) >= 2:
        across, up = table.bins[:2]
        cells = table[names[-1]].reshape(-1, up, across).sum(axis=0)
        mesh = ax.pcolormesh(table[names[0]][:across], table[names[1]][: across * up : across], cells)
        ax.figure.colorbar(mesh, label=labels[-1])
        ax.set_yscale("log" if table.logarithmic[names[1]] else "linear")
    elif table.bins:
        ax.step(table[names[0]], table[names[1]], where="mid")
    elif "id" in table:
        ax.scatter(table[names[0]], table[names[1]], c=table["id"], s=2)
    else:
        for name, label in zip(names[1:], labels[1:], strict=True):
            ax.plot(table[names[0]], table[name], label=label)
        if len(names) > 2:
            ax.legend()


def draw(result: Result, what: str, ax: Axes | None) -> Axes:
    tables = result.plots | result.tallies
    rows = {"orbits": result.orbits, "hits": result.hits}.get(what)
    if what not in tables and what != "losses" and rows is None:
        known = ["losses", *(["orbits"] if result.orbits else []), *(["hits"] if result.hits else []), *tables]
        raise ValueError(f"this result has no {what!r}, but it has {', '.join(known)}; every=N keeps orbits")
    is_orbits = what == "orbits" and what not in result.tallies
    if ax is None:
        spreads = [np.ptp(rows[name]) for name in "xyz"] if is_orbits and rows else [0]
        solid = min(spreads) > 0.02 * max(spreads)
        ax = pyplot.figure(layout="constrained").add_subplot(projection="3d" if solid else None)
    if what in result.tallies or (what in tables and rows is None):
        draw_table(tables[what], ax)
    elif rows is None:
        draw_losses(result, ax)
    else:
        (draw_orbits if is_orbits else draw_hits)(result, rows, ax)
    return ax
