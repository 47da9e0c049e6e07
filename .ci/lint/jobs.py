"""A file to check, all that it includes, and the record of the checks that have passed."""

import functools
import hashlib
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))
COMPILER = "clang++-22"
TIDY = "clang-tidy-22"

real_path = functools.cache(os.path.realpath)


@dataclass(eq=False)
class Job:
    file: str
    flags: list[str]
    checks: str | None  # added to those of .clang-tidy; None if the file is only parsed
    reads: frozenset[str] = frozenset()

    def command(self) -> list[str]:
        if self.checks is None:
            return [COMPILER, *self.flags, "-fsyntax-only", self.file]
        return [TIDY, "--quiet", f"--checks={self.checks}", self.file, "--", *self.flags]

    def stamp(self) -> str:
        """The same in any checkout, until the command, a tool, its settings or a file that it reads changes."""
        files = sorted(f"{path.replace(str(ROOT), '')} {digest_of(path)}" for path in self.reads)
        text = "\n".join([tools(), " ".join(self.command()).replace(str(ROOT), ""), *files])
        return hashlib.sha256(text.encode()).hexdigest()


@functools.cache
def digest_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@functools.cache
def tools() -> str:
    return subprocess.check_output([COMPILER, "--version"], text=True) + digest_of(str(ROOT / ".clang-tidy"))


def find_includes(jobs: list[Job]) -> None:
    """Fills in what each job reads. A file that cannot be scanned is left with nothing."""
    commands = [
        {"directory": str(ROOT), "file": job.file, "arguments": [COMPILER, *job.flags, "-c", job.file, f"-o{i}"]}
        for i, job in enumerate(jobs)
    ]
    with tempfile.NamedTemporaryFile("w") as database:
        json.dump(commands, database)
        database.flush()
        scan = ["clang-scan-deps-22", "-j", str(CORES), "-compilation-database", database.name]
        rules = subprocess.run(scan, stdout=subprocess.PIPE, text=True).stdout
    for rule in rules.replace("\\\n", " ").replace("\\ ", "\0").splitlines():
        target, *paths = rule.split()
        jobs[int(target.rstrip(":"))].reads = frozenset(real_path(path.replace("\0", " ")) for path in paths)


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0
