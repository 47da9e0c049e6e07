"""Traces charged particles through electric and magnetic fields, on the CPU or on an NVIDIA card.

scene = larmor.Scene("magnetic-mirror")
scene["parameters.ratio"] = 8
result = larmor.run(scene)
result.summary["lost_fraction"]
"""

from ._core import gallery, version
from ._result import Result, Table, WallLoad
from ._scene import Scene, field
from ._simulation import LarmorWarning, Simulation, run
from ._window import show

__version__ = version
__all__ = ["LarmorWarning", "Result", "Scene", "Simulation", "Table", "WallLoad", "field", "gallery", "run", "show"]
