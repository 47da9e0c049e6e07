"""Finds the field with which a magnetic lens focuses a beam of protons on a screen."""

import numpy as np
from scipy import constants, optimize

import larmor

WIDTH, SCREEN, SPEED = 0.02, 0.2, 1e6  # m, m, m/s

scene = larmor.Scene(
    {
        "parameters": {"B0": 0.3},
        "run": {"duration": "1 us"},
        # Glaser's bell-shaped field. It is given by its vector potential, so its radial part comes with it.
        "field": [{"type": "formula", "coordinates": "cylindrical", "A": [0, f"r/2*B0/(1 + (z/{WIDTH})^2)", 0]}],
        "source": [
            {
                "species": "proton",
                "count": 200,
                "position": {"shape": "disc", "radius": "0.5 mm", "center": [0, 0, -0.5]},
                "velocity": [0, 0, SPEED],
            }
        ],
        "wall": [{"shape": "plane", "center": [0, 0, SCREEN]}],
    }
)


def spot(field: float) -> float:
    """The mean square radius on the screen."""
    scene["parameters.B0"] = field
    ends = larmor.run(scene).particles
    return float(np.mean(ends["x"] ** 2 + ends["y"] ** 2))


best = optimize.minimize_scalar(spot, bounds=(0.1, 0.5), options={"xatol": 1e-5})

# Glaser's focus lies at -WIDTH cot(pi/w), where w^2 = 1 + (q B0 WIDTH/2mv)^2.
w = np.pi / (np.pi - np.arctan(WIDTH / SCREEN))
theory = 2 * constants.m_p * SPEED / (constants.e * WIDTH) * np.sqrt(w**2 - 1)
print(f"B0 = {best.x:.4f} T after {best.nfev} runs; paraxial theory gives {theory:.4f} T")
