"""Maps the vertical cutoff rigidity of cosmic rays over the globe, in IGRF-14. Writes cutoff_map.png.

An argument sets the spacing of the map in degrees.
"""

import sys

import numpy as np
from matplotlib import pyplot
from numpy.typing import NDArray
from scipy import constants

import larmor

RADIUS = 6391.2e3  # m: 20 km up
PROTON = constants.m_p * constants.c**2 / constants.e / 1e9  # GeV


def cutoffs_at(latitude: NDArray[np.float64], longitude: NDArray[np.float64], step: float) -> NDArray[np.float64]:
    """The angles are geocentric, in degrees. Rigidities are tried `step` GV apart."""
    rigidities = np.arange(step / 2, 20, step)
    north, east = np.radians(latitude), np.radians(longitude)
    up = np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)
    up = np.repeat(up.reshape(-1, 3), len(rigidities), axis=0)
    speeds = np.resize(constants.c * rigidities / np.hypot(rigidities, PROTON), len(up))

    # An antiproton that goes up retraces the path of a proton that comes down.
    scene = larmor.Scene(
        {
            "run": {"duration": "10 s"},
            "field": [{"type": "igrf", "date": 2020}],
            "source": [{"species": "antiproton"}],
            "wall": [
                {"shape": "sphere", "radius": "25 R_E"},
                {"shape": "sphere", "role": "obstacle", "radius": RADIUS - 1},
            ],
        }
    )
    scene.set_particles(0, position=RADIUS * up, velocity=speeds[:, None] * up)
    end = larmor.run(scene).particles
    escaped = np.sqrt(end["x"] ** 2 + end["y"] ** 2 + end["z"] ** 2) > 24 * RADIUS

    # The effective cutoff is the total width of the rigidities that are turned back.
    return np.asarray(step * (~escaped).reshape(*latitude.shape, -1).sum(axis=-1))


rome = cutoffs_at(np.array([41.67]), np.array([12.47]), step=0.002)[0]
print(f"cutoff above Rome = {rome:.2f} GV; the program OTSO gives 6.25")

spacing = float(sys.argv[1]) if len(sys.argv) > 1 else 10
latitudes, longitudes = np.arange(-80, 81, spacing), np.arange(-180, 181, spacing)
longitude, latitude = np.meshgrid(longitudes, latitudes)
cutoffs = cutoffs_at(latitude, longitude, step=0.1)

figure, ax = pyplot.subplots(figsize=(8, 4), layout="constrained")
contours = ax.contourf(longitudes, latitudes, cutoffs, levels=np.arange(19))
figure.colorbar(contours, label="vertical cutoff (GV)")
ax.set(xlabel="longitude (deg)", ylabel="geocentric latitude (deg)", title="Cosmic-ray cutoffs in 2020")
figure.savefig("cutoff_map.png")
