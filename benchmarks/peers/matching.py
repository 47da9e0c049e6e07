"""Finds the loosest setting at which a program is as accurate as Larmor's defaults, and times it."""

import functools
import math
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

GOAL = 5  # times as fast as the fastest peer
REPEATS = 3  # the least time counts, since other work on the machine only adds to it
DEFAULT_TOLERANCE = 1e-3  # Larmor's


class Accuracy(NamedTuple):
    error: float
    drift: float = 0  # of full orbits: the share of the energy that is gained or lost, scaled to 1 ms


class Cost(NamedTuple):
    seconds: float  # for one unit of the job
    set_up: float


@dataclass
class Method:
    """One way to run a program. `label` has a place for the setting, and `settings` go from loose to tight."""

    program: str
    label: str
    settings: Sequence[float]
    accuracy: Callable[[float], Accuracy]
    cost: Callable[[float], Cost]
    spare: int = 0  # how many more of the accurate settings to time, if a tighter one may be faster

    def __post_init__(self) -> None:
        self.accuracy, self.cost = functools.cache(self.accuracy), functools.cache(self.cost)


class Row(NamedTuple):
    program: str
    setting: str
    accuracy: Accuracy
    cost: Cost


@dataclass
class Comparison:
    """The first row is Larmor at its defaults."""

    job: str
    error_unit: str
    rows: list[Row]
    notes: list[str] = field(default_factory=list)


def cpu_seconds(of: Sequence[int] = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)) -> float:
    return sum(usage.ru_utime + usage.ru_stime for usage in map(resource.getrusage, of))


def children_seconds() -> float:
    return cpu_seconds([resource.RUSAGE_CHILDREN])


def least_seconds(work: Callable[[], Any], clock: Callable[[], float] = cpu_seconds, repeats: int = REPEATS) -> float:
    least = math.inf
    for _ in range(repeats):
        start = clock()
        work()
        least = min(least, clock() - start)
    return least


def tolerances(loosest: float, tightest: float) -> list[float]:
    """Three to a decade, which are about 17% apart in the cost of a fifth-order method."""
    series = (float(f"{digit}e{power}") for power in range(0, -13, -1) for digit in (5, 2, 1))
    return [tolerance for tolerance in series if tightest <= tolerance <= loosest]


def run_larmor(scene: str, *options: str) -> None:
    command = ["larmor-cli", "run", scene, "--backend=cpu", "--threads=1", *options]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")


def log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def accurate_rows(method: Method, limit: Accuracy) -> list[Row]:
    rows = []
    for setting in method.settings:
        label, accuracy = method.label.format(setting), method.accuracy(setting)
        log(f"  {method.program}, {label}: error {accuracy.error:.3g}")
        if accuracy.error <= limit.error and accuracy.drift <= limit.drift:
            cost = method.cost(setting)
            log(f"    takes {cost.seconds:.3g} s")
            label += " (the loosest tried)" if setting == method.settings[0] else ""
            rows.append(Row(method.program, label, accuracy, cost))
            if len(rows) > method.spare:
                break
    return rows


def match(job: str, error_unit: str, larmor: Method, others: list[Method], most_drift: float = math.inf) -> Comparison:
    """Keeps the fastest method of each program."""
    log(job)
    defaults = Row("Larmor", "defaults", larmor.accuracy(DEFAULT_TOLERANCE), larmor.cost(DEFAULT_TOLERANCE))
    log(f"  Larmor, defaults: error {defaults.accuracy.error:.3g}, takes {defaults.cost.seconds:.3g} s")
    comparison, limit = Comparison(job, error_unit, [defaults]), Accuracy(defaults.accuracy.error, most_drift)
    for program in dict.fromkeys(method.program for method in others):
        rows = [row for method in others if method.program == program for row in accurate_rows(method, limit)]
        if rows:
            comparison.rows.append(min(rows, key=lambda row: row.cost.seconds))
        else:
            comparison.notes.append(f"{program} was less accurate at every setting that was tried.")
    return comparison


def verdict(comparison: Comparison) -> str:
    defaults, *others = comparison.rows
    peers = [row for row in others if row.program != "Larmor"]
    if not peers:
        return "No peer can be compared."
    fastest = min(peers, key=lambda row: row.cost.seconds)
    ratio = fastest.cost.seconds / defaults.cost.seconds
    outcome = "meets" if ratio >= GOAL else "MISSES"
    return f"Larmor is {ratio:.1f} times as fast as {fastest.program}, which {outcome} the goal of {GOAL}."


def print_table(comparisons: list[Comparison]) -> None:
    print("| Job | Program | Setting | Error | Energy drift, scaled to 1 ms | CPU s | Over Larmor's | Set-up, s |")
    print("|---" * 8 + "|")
    for comparison in comparisons:
        defaults = comparison.rows[0]
        for row in comparison.rows:
            cells = [
                comparison.job if row is defaults else "",
                row.program,
                row.setting,
                f"{row.accuracy.error:.3g}{comparison.error_unit}",
                f"{row.accuracy.drift:.1%}" if row.accuracy.drift else "",
                f"{row.cost.seconds:.3g}",
                f"{row.cost.seconds / defaults.cost.seconds:.2f}",
                f"{row.cost.set_up:.2f}",
            ]
            print(f"| {' | '.join(cells)} |")
    print()
    for comparison in comparisons:
        print(f"- {comparison.job}:", verdict(comparison), *comparison.notes)
