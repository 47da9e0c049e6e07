"""Times SIMSOPT, ESSOS and OTSO beside Larmor on one core, at equal accuracy.

    pip install -r benchmarks/peers/requirements.txt
    python3 benchmarks/peers [cutoffs] [coils] [equilibrium] [--wout FILE]

Takes larmor-cli from PATH, or else from build/bin. The table goes to standard output, and every trial to standard
error.
"""

import argparse
import contextlib
import importlib.metadata
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from matching import Comparison, cpu_seconds, print_table

JOBS = ("cutoffs", "coils", "equilibrium")


def keep_to_one_core() -> None:
    """The peers read these settings when they are imported."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ESSOS_CPU_DEVICES="1", JAX_PLATFORMS="cpu")
    os.environ["ESSOS_XLA_CACHE"] = ""  # a second run would otherwise report no time for compiling


def compare(jobs: list[str], wout: Path | None) -> list[Comparison]:
    comparisons = []
    if "cutoffs" in jobs:  # first, because OTSO forks, which is not safe once JAX has threads
        import cutoffs

        comparisons += cutoffs.compare()
    if "coils" in jobs:
        import coils

        comparisons += coils.compare()
    if "equilibrium" in jobs and wout:
        import equilibrium

        comparisons += equilibrium.compare(wout)
    return comparisons


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/peers", None, __doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", help="all by default, but equilibrium only with --wout")
    parser.add_argument("--wout", type=Path, help="a VMEC equilibrium of a reactor's size, in a vacuum")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {min(unknown)}; the jobs are {', '.join(JOBS)}")
    if "equilibrium" in arguments.jobs and not arguments.wout:
        parser.error("equilibrium needs --wout")
    wout = arguments.wout and arguments.wout.resolve()
    if wout and not wout.is_file():
        parser.error(f"{wout} is not a file")
    folders = [*os.get_exec_path(), str(Path(__file__).resolve().parents[2] / "build/bin")]
    os.environ["PATH"] = os.pathsep.join(map(os.path.abspath, folders))
    if not shutil.which("larmor-cli"):
        parser.error("larmor-cli is neither on PATH nor in build/bin")
    try:
        versions = [f"{name} {importlib.metadata.version(name)}" for name in ("SIMSOPT", "ESSOS", "JAX", "OTSO")]
    except importlib.metadata.PackageNotFoundError as missing:
        parser.error(f"{missing.name} is missing: pip install -r benchmarks/peers/requirements.txt")

    version, cpu, *_ = subprocess.check_output(["larmor-cli", "info"], text=True).splitlines()
    keep_to_one_core()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        comparisons = compare(arguments.jobs or list(JOBS), wout)
    print(f"{', '.join([version, *versions])}; {cpu}. This took {cpu_seconds():.0f} CPU seconds on one core.\n")
    print_table(comparisons)


if __name__ == "__main__":
    main()
