"""Traces protons through a quadrupole's field that NumPy works out. Writes numpy_field.png."""

import numpy as np
from matplotlib import pyplot
from scipy import constants

import larmor

GRADIENT, SPEED = 0.5, 1e6  # T/m, m/s

axes = np.linspace(-0.1, 0.1, 21), np.linspace(-0.1, 0.1, 21), np.linspace(-0.1, 0.4, 26)
x, y, z = np.meshgrid(*axes, indexing="ij")

scene = larmor.Scene(
    {
        "run": {"duration": "0.4 us"},
        "source": [{"species": "proton"}],
        "wall": [{"shape": "plane", "center": [0, 0, 0.3]}],
    }
)
scene.add_map(axes, B=GRADIENT * np.stack([y, x, 0 * z], axis=-1))
starts = np.linspace(-0.005, 0.005, 6)
scene.set_particles(0, position=np.outer(starts, [1, 0, 0]), velocity=[0, 0, SPEED])

result = larmor.run(scene, every=2)
result.plot("orbits").set_aspect("auto")
pyplot.savefig("numpy_field.png")

# In the focusing plane, x = x0 cos(kz).
k = np.sqrt(constants.e * GRADIENT / (constants.m_p * SPEED))
print(f"x/x0 = {result.particles['x'][-1] / starts[-1]:.4f} at z = 0.3 m; paraxial theory gives {np.cos(0.3 * k):.4f}")
