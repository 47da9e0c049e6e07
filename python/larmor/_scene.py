"""Scenes, and the arrays that go into them."""

import json
import numbers
import operator
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Particles:
    position: Numbers
    velocity: Numbers
    weight: Numbers | None
    time: Numbers | None
    centre: Numbers | None

    def give_to(self, core: _core.Scene, source: int) -> str:
        return core.set_particles(source, self.position, self.velocity, self.weight, self.time, self.centre)


@dataclass(frozen=True)
class Map:
    axes: list[Numbers]
    E: Numbers | None
    B: Numbers | None

    def give_to(self, core: _core.Scene, field: int | None) -> str:
        return core.set_map(field, self.axes, self.E, self.B)


def numbers_of(name: str, values: ArrayLike) -> Numbers:
    """A float64 copy in C order."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        return np.array(np.ma.filled(np.ma.asarray(values, dtype=np.float64), np.nan), order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}: expected an array of real numbers: {error}") from None


def optional_numbers(name: str, values: ArrayLike | None) -> Numbers | None:
    return None if values is None else numbers_of(name, values)


def toml_of(value: object, key: str) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Real):
        return repr(value if isinstance(value, int) else float(value))
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(pairs_of(value, key + ".")) + "}"
    if isinstance(value, Sequence):
        return "[" + ",\n".join(toml_of(item, f"{key}.{i}") for i, item in enumerate(value)) + "]"
    raise ValueError(f"{key}: expected a number, a string, a list or a dict, not {type(value).__name__}")


def pairs_of(table: Mapping[Any, object], prefix: str = "") -> list[str]:
    return [f"{toml_of(str(name), prefix)} = {toml_of(value, f'{prefix}{name}')}" for name, value in table.items()]


class Scene:
    """What a scene file says: fields, sources, walls and the run.

    `scene[key]` reads and changes the keys that `--set` takes, such as "parameters.B0" or "source.0.count".
    """

    _core: _core.Scene
    _arrays: dict[str, Particles | Map]  # by the path that the scene names them by

    def __init__(self, source: "SceneLike") -> None:
        """Takes a scene file, a file of fields or particles, a gallery name, a dict shaped like one, or a Scene."""
        self._arrays = {}
        if isinstance(source, Scene):
            self._core, self._arrays = _core.Scene(source._core), dict(source._arrays)
        elif isinstance(source, Mapping):
            self._core = _core.Scene.from_text("\n".join(pairs_of({"format": 1, **source})), True)
        else:
            self._core = _core.Scene.open(os.fspath(source))

    @classmethod
    def from_text(cls, toml: str) -> Self:
        """From the text of a scene file. Paths in it count from the working folder."""
        scene = cls.__new__(cls)
        scene._core, scene._arrays = _core.Scene.from_text(toml, True), {}
        return scene

    def to_text(self) -> str:
        """As a scene file. It names any arrays, but does not hold them; a pickle does."""
        return self._core.text()

    def to_dict(self) -> dict[str, Any]:
        """Shaped like the file. Most keys that have their default are left out."""
        return tomllib.loads(self.to_text())

    def copy(self) -> Self:
        return type(self)(self)

    __copy__ = copy

    def __getitem__(self, key: str) -> Any:
        value: Any = self.to_dict()
        parts = key.split(".")
        try:
            for part in parts:
                value = value[int(part) if isinstance(value, list) else part]
        except (LookupError, TypeError, ValueError):
            raise KeyError(f"the scene does not set {key}") from None
        return value["value"] if parts[:-1] == ["parameters"] and isinstance(value, dict) else value

    def __setitem__(self, key: str, value: object) -> None:
        self._core.set([f"{key}={toml_of(value, key)}"])

    def set_particles(
        self,
        source: int,
        position: ArrayLike,
        velocity: ArrayLike = (0, 0, 0),
        weight: ArrayLike | None = None,
        time: ArrayLike | None = None,
        centre: ArrayLike | None = None,
    ) -> None:
        """Puts arrays in place of a source's draws. The source keeps its species.

        Position and velocity have the shape (n, 3), in m and m/s; one vector serves for all. The weights, and the
        times at which the particles start, have the shape (n,). So has `centre`, which is 1 for a guiding centre.
        """
        if operator.index(source) < 0:
            raise ValueError(f"there is no source {source}: they are numbered from 0")
        x, v = numbers_of("position", position), numbers_of("velocity", velocity)
        rows = len(x) if x.ndim == 2 else len(v) if v.ndim == 2 else 1
        x, v = (np.tile(each, (rows, 1)) if each.shape == (3,) else each for each in (x, v))
        given = {"weight": weight, "time": time, "centre": centre}
        particles = Particles(x, v, **{name: optional_numbers(name, values) for name, values in given.items()})
        self._keep(particles.give_to(self._core, source), particles)

    def add_map(
        self, axes: Sequence[ArrayLike], E: ArrayLike | None = None, B: ArrayLike | None = None, **keys: object
    ) -> int:
        """Adds a field from arrays in SI units, and returns its number.

        With `axes=(xs, ys, zs)`, E and B have the shape (nx, ny, nz, 3). With `axes=(rs, zs)` the field is symmetric
        about z, the shape is (nr, nz, 3), and the components are along r, φ and z. Each axis must rise.
        `keys` are those of a field from a file, such as `scale`, `outside` or `interpolation`.
        """
        planes = [numbers_of(f"axes[{i}]", axis) for i, axis in enumerate(axes)]
        field = Map(planes, optional_numbers("E", E), optional_numbers("B", B))
        core = _core.Scene(self._core)
        path = field.give_to(core, None)
        number = len(tomllib.loads(core.text())["field"]) - 1
        core.set([f"field.{number}.{key}={toml_of(value, key)}" for key, value in keys.items()])
        self._core = core
        self._keep(path, field)
        return number

    def _keep(self, path: str, arrays: Particles | Map) -> None:
        text = self.to_text()
        self._arrays = {own: kept for own, kept in self._arrays.items() if f'"{own}"' in text} | {path: arrays}

    def _users_of_arrays(self) -> list[tuple[str, int, Particles | Map]]:
        tables = self.to_dict()
        return [
            (kind, number, self._arrays[table["path"]])
            for kind in ("field", "source")
            for number, table in enumerate(tables.get(kind, []))
            if table.get("path") in self._arrays
        ]

    def __getstate__(self) -> tuple[str, list[tuple[str, int, Particles | Map]]]:
        return self.to_text(), self._users_of_arrays()

    def __setstate__(self, state: tuple[str, list[tuple[str, int, Particles | Map]]]) -> None:
        text, users = state
        tables = tomllib.loads(text)
        self._core, self._arrays = _core.Scene.from_text(text, False), {}
        for kind, number, arrays in users:
            self._arrays[arrays.give_to(self._core, number)] = arrays
            if "count" in tables[kind][number]:
                self[f"source.{number}.count"] = tables[kind][number]["count"]

    def __repr__(self) -> str:
        tables = self.to_dict()
        counts = ", ".join(f"{len(tables.get(kind, []))} × {kind}" for kind in ("field", "source", "wall"))
        return f"<Scene {tables.get('title', '')!r}: {counts}>"


SceneLike = Scene | str | os.PathLike[str] | Mapping[str, Any]


def scene_of(scene: SceneLike) -> Scene:
    return scene if isinstance(scene, Scene) else Scene(scene)


def field(scene: SceneLike, points: ArrayLike, time: float = 0) -> tuple[Numbers, Numbers]:
    """E and B at points of the shape (..., 3), each in that shape. They are NaN off a map."""
    places = numbers_of("points", points)
    if places.shape[-1:] != (3,):
        raise ValueError(f"points: expected the shape (..., 3), not {places.shape}")
    if not np.isfinite(time):
        raise ValueError("time: this is not a finite number")
    both = scene_of(scene)._core.field(places.reshape(-1, 3), float(time)).reshape(*places.shape[:-1], 2, 3)
    return both[..., 0, :].copy(), both[..., 1, :].copy()
