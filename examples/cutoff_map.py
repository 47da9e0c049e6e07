"""Maps the vertical cutoff rigidity of cosmic rays over the globe, in IGRF-14. Writes cutoff_map.png.

An argument sets the spacing of the map in degrees.
"""

import sys

import numpy as np
from matplotlib import pyplot
from scipy import constants

import larmor

RADIUS = 6391.2e3  # m: 20 km up
STEP = 0.1  # GV
PROTON = constants.m_p * constants.c**2 / constants.e / 1e9  # GeV

spacing = float(sys.argv[1]) if len(sys.argv) > 1 else 10
latitudes, longitudes = np.arange(-80, 81, spacing), np.arange(-180, 181, spacing)
rigidities = np.arange(STEP / 2, 20, STEP)

latitude, longitude = np.radians(np.meshgrid(latitudes, longitudes, indexing="ij"))
up = np.stack([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)], axis=-1)
up = np.repeat(up.reshape(-1, 3), len(rigidities), axis=0)
speeds = np.resize(constants.c * rigidities / np.hypot(rigidities, PROTON), len(up))

# An antiproton that goes up retraces the path of a proton that comes down.
scene = larmor.Scene(
    {
        "run": {"duration": "10 s"},
        "field": [{"type": "igrf", "date": 2025}],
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
cutoffs = STEP * (~escaped).reshape(*latitude.shape, -1).sum(axis=-1)

# Størmer's cutoff on the equator of a dipole of 2025's strength, 29.73 µT.
print(f"mean of the highest cutoffs = {cutoffs.max(axis=0).mean():.1f} GV; for a dipole, theory gives 14.1")

figure, ax = pyplot.subplots(figsize=(8, 4), layout="constrained")
contours = ax.contourf(longitudes, latitudes, cutoffs, levels=np.arange(19))
figure.colorbar(contours, label="vertical cutoff (GV)")
ax.set(xlabel="longitude (deg)", ylabel="geocentric latitude (deg)", title="Cosmic-ray cutoffs in 2025")
figure.savefig("cutoff_map.png")
