"""Maps which pitch angles escape from a magnetic mirror, for several mirror ratios. Writes loss_cone.png."""

import numpy as np
from matplotlib import pyplot

import larmor

pitches = np.arange(0.25, 90, 0.5)
ratios = np.arange(2, 11)

scene = larmor.Scene("magnetic-mirror")  # its axis is x
angles = np.radians(pitches)
scene.set_particles(0, position=[0, 0, 0], velocity=4e5 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]))

lost = []
for ratio in ratios:
    scene["parameters.ratio"] = ratio
    lost.append(larmor.run(scene).particles["status"] == "absorbed")

theory = np.degrees(np.arcsin(ratios**-0.5))
for ratio, row, edge in zip(ratios, lost, theory, strict=True):
    print(f"ratio {ratio}: lost up to {pitches[row].max():.2f} deg; theory gives {edge:.2f}")

figure, ax = pyplot.subplots(layout="constrained")
ax.pcolormesh(ratios, pitches, np.transpose(lost), cmap="Oranges", vmax=2)
ax.plot(ratios, theory, "k--", label="sin²θ = 1/ratio")
ax.set(xlabel="mirror ratio", ylabel="pitch angle θ (deg)", title="The loss cone")
ax.legend()
figure.savefig("loss_cone.png")
