"""python_calls.py [BACKEND [FILE...]]: what a further larmor.run costs beyond its pushing, with one parameter changed.

Each FILE is a field file, such as a set of coils, whose starter scene is timed too.
"""

import statistics
import sys
import time
import warnings

import larmor

PARTICLES, CALLS = 100, 41
GALLERY = {
    "gyration": "B0",
    "magnetic-mirror": "ratio",
    "radiation-belts": "B0",
    "shaped-tokamak": "E0",
    "stellarator": "E0",
}


def measure(name: str, scene: larmor.Scene, parameter: str, backend: str) -> None:
    tables = scene.to_dict()
    for number in range(len(tables["source"])):
        scene[f"source.{number}.count"] = PARTICLES // len(tables["source"])
    scene["run.steps"] = 1000
    usual = scene[f"parameters.{parameter}"]
    start = time.perf_counter()
    dt = larmor.run(scene, backend).summary["dt"]
    first = time.perf_counter() - start
    medians = []
    for step in ("auto", dt):
        scene["run.dt"] = step
        costs = []
        for call in range(CALLS):
            start = time.perf_counter()
            scene[f"parameters.{parameter}"] = f"({usual})*{1 + call / 1000}"
            pushing = larmor.run(scene, backend).summary["push_seconds"]
            costs.append(time.perf_counter() - start - pushing)
        medians.append(statistics.median(costs))
    print(f"{name:24}{1e3 * first:12.1f}{1e3 * medians[0]:12.2f}{1e3 * medians[1]:12.2f}")


def main() -> None:
    backend = sys.argv[1] if len(sys.argv) > 1 else "auto"
    warnings.simplefilter("ignore", larmor.LarmorWarning)
    print(f"{'ms beyond the pushing':24}{'first run':>12}{'auto dt':>12}{'set dt':>12}")
    for name, parameter in GALLERY.items():
        measure(name, larmor.Scene(name), parameter, backend)
    for path in sys.argv[2:]:
        scene = larmor.Scene(path)
        scene["parameters"] = scene.to_dict().get("parameters", {}) | {"strength": 1}
        scene["field.0.scale"] = "strength"
        measure(path.rsplit("/")[-1], scene, "strength", backend)


if __name__ == "__main__":
    main()
