#!/usr/bin/env python3
"""Plots where particles were lost in a torus, from a CSV file with the lost ones and their details.

larmor run EQUILIBRIUM --particles 1e6 --set source.1.count=0 --only-lost --details -o lost.csv
python3 plot_losses.py lost.csv
"""

import sys

import matplotlib.pyplot as plt  # type: ignore[import-not-found]
import numpy as np  # type: ignore[import-not-found]

path = sys.argv[1]
lost = np.genfromtxt(path, delimiter=",", names=True, usecols=("t", "x", "y", "z", "pitch0"), ndmin=1)
limiter = np.loadtxt(path + ".limiter.csv", delimiter=",", skiprows=1)

figure, (cut, pitches) = plt.subplots(1, 2, figsize=(10, 6), layout="constrained")
cut.fill(*limiter.T, fill=False)
hits = cut.scatter(np.hypot(lost["x"], lost["y"]), lost["z"], c=1e6 * lost["t"], s=6, zorder=2)
cut.set(aspect="equal", xlabel="R (m)", ylabel="Z (m)", title=f"{len(lost):,} lost")
figure.colorbar(hits, label="time of loss (µs)")
pitches.hist(lost["pitch0"], bins=90, range=(0, 180))
pitches.set(xlabel="pitch angle at birth (deg)", ylabel="particles lost")
figure.savefig(path + ".png", dpi=120)
