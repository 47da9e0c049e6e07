#!/usr/bin/env python3
"""Measures how fast input past a limit is refused, and how time and memory grow below the limits. Needs no GPU."""

import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

LARMOR = Path(__file__).resolve().parents[1] / "build/bin/larmor"
MEMORY_CAP = 500_000_000  # bytes, for the refusals
PROTON = 'source = [{ species = "proton", velocity = [1e5, 0, 0] }]\n'


@dataclass
class Outcome:
    status: int
    seconds: float
    megabytes: float
    errors: str


def measure(arguments: list[str], cap: int = resource.RLIM_INFINITY) -> Outcome:
    began = time.perf_counter()
    process = subprocess.Popen(
        [LARMOR, *arguments, "--backend=cpu", "--threads=2"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    )
    assert process.stderr is not None
    errors = process.stderr.read().decode(errors="replace")
    _, status, usage = os.wait4(process.pid, 0)
    return Outcome(os.waitstatus_to_exitcode(status), time.perf_counter() - began, usage.ru_maxrss / 1e3, errors)


def saved(name: str, lines: Iterable[str], padded_to: int = 0) -> str:
    with open(name, "w") as file:
        file.writelines(lines)
        if padded_to:
            file.truncate(padded_to)  # sparse, so it takes no room
    return name


def formula(name: str, text: str) -> list[str]:
    return ["run", saved(name, [PROTON, f'field = [{{ type = "formula", B = [0, 0, "{text}"] }}]\n'])]


def table(side: int) -> Iterable[str]:
    yield "x,y,z,Bx,By,Bz\n"
    for i in range(side**3):
        yield f"{i % side},{i // side % side},{i // side**2},0.125,{i % 7},1.5\n"


def coil(segments: int) -> Iterable[str]:
    yield "periods 1\nbegin filament\nmirror NIL\n"
    for i in range(segments):
        angle = 2 * math.pi * i / segments
        yield f"{2 + math.cos(angle):.9f} 0 {math.sin(angle):.9f} 1000\n"
    yield "3 0 0 0 1 ring\nend\n"


def probe(path: str) -> list[str]:
    scene = saved(path + ".toml", [f'field = [{{ type = "file", path = "{path}", outside = "zero" }}]\n'])
    return ["field", scene, "--at=2,0,0"]


def past_limits() -> dict[str, list[str]]:
    equilibrium = (LARMOR.parents[2] / "resources/data/double-null.geqdsk").read_text()
    heading, rest = equilibrium.split("\n", 1)
    return {
        "a scene of 100 GB": ["run", saved("huge.toml", [PROTON], 10**11)],
        "a formula of 20,000 bytes": formula("long.toml", "+".join("x" * 10_000)),
        "a formula nested 4,000 deep": formula("deep.toml", "(" * 4000 + "x" + ")" * 4000),
        "40 nested derivatives": formula("diff.toml", "diff(" * 40 + "tan(x*exp(sin(x)))" + ",x)" * 40),
        "TOML nested 15,000 deep": ["run", saved("nest.toml", ["a = " + "[" * 15_000 + "]" * 15_000])],
        "10,000 sources": ["run", saved("sources.toml", ['[[source]]\nspecies = "proton"\n'] * 10_000)],
        "10^12 particles": ["run", "gyration", "--particles=1e12"],
        "10^16 steps": ["run", "gyration", "--steps=1e16"],
        "a table of 1 TB": probe(saved("huge.csv", table(20), 10**12)),
        "a table whose grid has 10^12 nodes": probe(
            saved("thin.csv", ["x,y,z,Bz\n", *(f"{i},{i},{i},1\n" for i in range(10_000))])
        ),
        "an equilibrium of 100 GB": probe(saved("huge.geqdsk", [equilibrium], 10**11)),
        "an equilibrium of 9999 × 9999 nodes": probe(saved("wide.geqdsk", [heading[:48] + "   0 9999 9999\n", rest])),
        "coils of 100 GB": probe(saved("huge.coils", coil(100), 10**11)),
        "coils of 3 million segments": probe(saved("many.coils", coil(3_000_000))),
        "a grid of 10^9 nodes for coils": [*probe(saved("one.coils", coil(8))), "--set=field.0.nodes=[1000,1000,1000]"],
        "a picture of 20,000 × 20,000": ["render", "gyration", "-o", "out.png", "--size=20000x20000"],
    }


def growing(times: int) -> dict[str, list[str]]:
    terms = "+".join(f"sin({i}*x)" for i in range(1, 80 * times))
    beam = ["x,y,z,vx,vy,vz\n", *(f"{i},0,0,1,2,3\n" for i in range(100_000 * times))]
    side = round(math.sqrt(times) * 1000)
    return {
        "100,000 particles × 1,000 steps": ["run", "radiation-belts", f"--particles={times}e5", "--steps=1000"],
        "100,000 rows of output": ["run", "gyration", f"--particles={times}e5", "--steps=1", "-o", "out.csv"],
        "a formula of 80 terms": [*formula(f"terms{times}.toml", f"1e-3*({terms})"), "--particles=1000"],
        "a table of 216,000 rows": probe(saved(f"map{times}.csv", table(round(60 * times ** (1 / 3))))),
        "a file of 100,000 particles": ["run", saved(f"beam{times}.csv", beam), "--steps=1"],
        "coils of 1,000 segments": probe(saved(f"ring{times}.coils", coil(1000 * times))),
        "a picture of a megapixel": ["render", "gyration", "-o", "out.png", f"--size={side}x{side}"],
    }


def main() -> int:
    failures = 0
    for name, arguments in past_limits().items():
        outcome = measure(arguments, MEMORY_CAP)
        refused = outcome.status == 2 and any(word in outcome.errors for word in ("limit", "maximum", "scattered"))
        failures += not refused
        verdict = "refused" if refused else f"NOT REFUSED ({outcome.errors.strip()[-200:]})"
        print(f"{name:40} {outcome.seconds:6.2f} s {outcome.megabytes:6.0f} MB  {verdict}", flush=True)
    print("\nThe usual size, and ten times that:")
    for (name, usual), large in zip(growing(1).items(), growing(10).values(), strict=True):
        outcomes = [measure(usual), measure(large)]
        failures += sum(outcome.status != 0 for outcome in outcomes)
        cells = (f"{o.seconds:6.2f} s {o.megabytes:6.0f} MB" if o.status == 0 else o.errors for o in outcomes)
        print(f"{name:40}", *cells, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
