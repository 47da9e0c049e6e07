"""Runs clang-tidy on C++ and CUDA files, but for those that have passed as they now are.

Usage: tidy.py CACHE FILE...

Most of clang-tidy's time goes on headers, so files are checked in the units in which they are built.
"""

import json
import re
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from alone import Tree, includes_in
from jobs import CORES, ROOT, Job, find_includes, passes, real_path

BUILD = ROOT / "build"
PLAIN = ["-std=c++20", f"-I{ROOT}/compute"]
GCC_ONLY = r" -Winvalid-pch -include .*?cmake_pch.hxx\S*| --param=\S*| -o \S* -c .*"
# These look at no file but the one that clang-tidy is given.
MAIN_FILE_CHECKS = "-*,misc-unused-using-decls,misc-unused-alias-decls,readability-duplicate-include"


def build_flags() -> dict[str, list[str]]:
    """Of each C++ file, without what only GCC can use, such as its precompiled header."""
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        command = re.sub(GCC_ONLY, "", entry["command"])
        if entry["file"].endswith(".cpp"):
            flags[real_path(entry["file"])] = shlex.split(command)[1:]
    return flags


def device_flags() -> list[str] | None:
    """clang does not know CUDA 13, so device code is checked as plain C++."""
    toolkit = re.search("^CUDAToolkit_BIN_DIR:PATH=(/.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    if toolkit is None:
        return None
    folders = ["-isystem", f"{ROOT}/.ci/include", "-isystem", f"{toolkit[1]}/../include"]
    return ["-x", "c++-header", *PLAIN, *folders, "-include", f"{ROOT}/.ci/cuda_as_cpp.h"]


def flags_for_all(commands: list[list[str]]) -> list[str]:
    """One set that serves every file. The build checks the layers, and the units' pass the warnings."""
    words = re.findall(r"-isystem\0[^\0]*|-D[^\0]*", "\0".join(word for command in commands for word in command))
    folders = [f"-I{ROOT / folder}" for folder in ("gui", "tests", "build/tests/moc")]
    return [*PLAIN, *folders, "-fPIC", "-w", *(part for word in sorted(set(words)) for part in word.split("\0"))]


def concerns_main_file_checks(file: str) -> bool:
    names = re.findall(r"#\s*include\s*(\S+)", text := Path(file).read_text())
    declares = re.search(r"\busing (?!namespace|enum)[^=;]*;|\bnamespace \w+ =", text)
    return declares is not None or len(set(names)) < len(names)


def jobs_for(files: list[str]) -> list[Job]:
    flags = build_flags()
    unit_of = {
        real_path(Path(unit).parent / name): unit
        for unit in flags
        if Path(unit).is_relative_to(BUILD) and Path(unit).parent.name == "units"
        for name in includes_in(unit)
    }
    common = flags_for_all([flags[unit] for unit in unit_of.values()])
    device = device_flags()
    jobs = []
    whole = set()
    for file in files:
        source = re.sub(r"\.h$", ".cpp", file)
        if source in unit_of:
            whole.add(unit_of[source])
            checks = MAIN_FILE_CHECKS if file == source and concerns_main_file_checks(file) else None
            jobs.append(Job(file, ["-x", "c++", *common], checks))
        elif file in flags:
            whole.add(file)
        elif file.endswith("/without_toolkit.cpp"):
            jobs.append(Job(file, PLAIN, ""))
        elif file.endswith((".cu", ".cuh")) and device is not None:
            jobs.append(Job(file, device, ""))
        elif not file.endswith(".h"):
            print(f"lint: {file} is not part of this build, so only its format was checked", file=sys.stderr)
    return jobs + [Job(file, flags[file], "") for file in sorted(whole)]


def main(cache: Path, files: list[str]) -> bool:
    jobs = jobs_for([real_path(file) for file in files])
    find_includes(jobs)
    cache.mkdir(parents=True, exist_ok=True)
    stamps = {job: cache / job.stamp() for job in jobs}
    due = [job for job in jobs if not job.reads or not stamps[job].exists()]
    print(f"lint: {len(due)} of {len(jobs)} checks are due", flush=True)
    failed = []

    def run(job: Job, more: list[str]) -> None:
        if passes(job.command() + more) and job.reads:
            stamps[job].touch()
        else:
            failed.append(job.file)

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CORES) as pool:
        ends = [pool.submit(run, job, []) for job in sorted(due, key=lambda job: -len(job.reads)) if job.checks == ""]
        if parsed := [job for job in due if job.checks != ""]:
            tree = Tree(parsed, folder)
            tree.parse(parsed, lambda job, more: ends.append(pool.submit(run, job, more)), frozenset(), [])
        for end in ends:
            end.result()
    for file in failed:
        print(f"lint: {file} failed", file=sys.stderr)
    return not failed


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]), sys.argv[2:]) else 1)
