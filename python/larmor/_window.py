"""Hands a scene to the window, which is another program."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from ._scene import Map, Numbers, Particles, Scene, SceneLike


def columns_of(arrays: Particles | Map) -> dict[str, Numbers]:
    if isinstance(arrays, Particles):
        states = np.hstack([arrays.position, arrays.velocity]).T
        extras = {"weight": arrays.weight, "t": arrays.time, "centre": arrays.centre}
        columns = dict(zip(("x", "y", "z", "vx", "vy", "vz"), states, strict=True))
        return columns | {name: values for name, values in extras.items() if values is not None}
    axes, parts = ("xyz", ("x", "y", "z")) if len(arrays.axes) == 3 else ("rz", ("r", "phi", "z"))
    columns = dict(zip(axes, np.meshgrid(*arrays.axes, indexing="ij"), strict=True))
    for name, values in (("E", arrays.E), ("B", arrays.B)):
        if values is not None:
            columns |= {name + part: values[..., i] for i, part in enumerate(parts)}
    return columns


def save_with_arrays(scene: SceneLike, folder: Path) -> Path:
    own = Scene(scene)
    for kind, number, arrays in own._users_of_arrays():
        columns = columns_of(arrays)
        path = folder / f"{kind}-{number}.csv"
        rows = np.column_stack([values.ravel() for values in columns.values()])
        np.savetxt(path, rows, "%.17g", ",", header=",".join(columns), comments="")
        own[f"{kind}.{number}.path"] = path
    (folder / "scene.toml").write_text(own.to_text(), encoding="utf-8")
    return folder / "scene.toml"


def show(scene: SceneLike) -> None:
    """Opens a copy of the scene in Larmor's window, and waits until that is closed. Keep changes with Save as."""
    program = shutil.which("larmor")
    if program is None:
        raise FileNotFoundError("the window is the program larmor, which is not on the PATH; see docs/install.md")
    with tempfile.TemporaryDirectory() as folder:
        ended = subprocess.run([program, save_with_arrays(scene, Path(folder))], stderr=subprocess.PIPE, text=True)
    if ended.returncode != 0:
        raise RuntimeError(ended.stderr.strip())
