"""Parses each file of a unit alone, so that none leans on what an earlier one includes.

Nearly all of that time would go on the same headers. So the files are sorted into a tree, in which each branch adds
precompiled headers to those of its parent. A file is given only headers that it includes anyway.
"""

import functools
import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from jobs import COMPILER, ROOT, Job, find_includes, passes

WORTH_A_BRANCH = 1_000_000  # bytes that then need no parsing
size_of = functools.cache(os.path.getsize)


@functools.cache
def includes_in(path: str) -> list[str]:
    text = Path(path).read_text() if path.startswith(str(ROOT)) else ""
    return [name for name in re.findall(r'^#include [<"](.*)[>"]', text, re.MULTILINE) if not name.endswith(".moc")]


class Tree:
    def __init__(self, jobs: list[Job], folder: str) -> None:
        self.flags = jobs[0].flags
        self.folder = Path(folder)
        headers = {}
        for name in sorted({name for job in jobs for path in job.reads for name in includes_in(path)}):
            headers[name] = Job(self.header_with([name]), self.flags, None)
        find_includes(list(headers.values()))
        self.reads = {name: header.reads - {header.file} for name, header in headers.items() if header.reads}
        self.usable = {
            job: {name for name, reads in self.reads.items() if reads <= job.reads and job.file not in reads}
            for job in jobs
        }

    def header_with(self, names: list[str]) -> str:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=self.folder, delete=False) as header:
            header.writelines(f"#include <{name}>\n" for name in names)
        return os.path.realpath(header.name)

    def split(self, jobs: list[Job], loaded: frozenset[str]) -> tuple[list[list[Job]], list[Job]]:
        """The groups that share enough besides `loaded`, and the jobs that are left."""
        sizes = {name: sum(map(size_of, reads - loaded)) for name, reads in self.reads.items()}
        groups = []
        while users := Counter(name for job in jobs for name in sorted(self.usable[job])):
            best = max(users, key=lambda name: (users[name] - 1) * sizes[name])
            if (users[best] - 1) * sizes[best] < WORTH_A_BRANCH:
                break
            groups.append([job for job in jobs if best in self.usable[job]])
            jobs = [job for job in jobs if best not in self.usable[job]]
        return groups, jobs

    def parse(
        self, jobs: list[Job], start: Callable[[Job, list[str]], None], loaded: frozenset[str], using: list[str]
    ) -> None:
        """Builds the branches, and calls `start` for each job with the flags that load its headers."""
        groups, rest = self.split(jobs, loaded)
        for job in rest:
            start(job, using)
        for group in groups:
            shared = sorted(set.intersection(*(self.usable[job] for job in group)))
            header = self.header_with([name for name in shared if not self.reads[name] <= loaded])
            options = ["-fpch-instantiate-templates", "-x", "c++-header", header, "-o", header + ".pch"]
            built = passes([COMPILER, *self.flags, *using, *options])
            more = loaded.union(*(self.reads[name] for name in shared))
            self.parse(group, start, more, ["-include-pch", header + ".pch"] if built else using)
