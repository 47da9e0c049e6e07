#!/usr/bin/env python3
"""make-gallery.py [LARMOR]: draws the gallery's pictures and thumbnails again, and writes gallery.md.

The clouds have millions of particles, so use a GPU.
"""

import json
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent
RESOURCES = DOCS.parent / "resources"
HEAD = """# The gallery

Open a scene with `larmor NAME`, or present them all with F11. The numbers are those of
`larmor run NAME --measure`, at the end of the scene's run.
Where a theory is approximate, the scene's guide in the window says so.
[`make-gallery.py`](make-gallery.py) writes this page.
"""


def output_of(*command: object) -> str:
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def quantity(value: float | None, unit: str, error: float | None = None) -> str:
    if value is None:
        return "none"
    spread = f" ± {error:.1g}" if error and error > 1e-4 * abs(value) else ""
    return f"{value:.4g}{spread} {unit}".strip().replace("-", "\N{MINUS SIGN}", int(value < 0))


def section(larmor: Path, name: str, scene: dict[str, Any]) -> str:
    cloud = ["--particles", "4e6"] if scene["view"].get("adapt_count") else []
    render = [larmor, "render", name, *cloud, "-o"]
    output_of(*render, DOCS / "gallery" / f"{name}.png", "--size", "880x495", "--set", 'view.theme="light"')
    thumbnail = RESOURCES / "thumbnails" / f"{name}.png"
    output_of(*render, thumbnail, "--size", "416x260", "--supersample", 3, "--set", "view.show=[]")
    rows = [
        f"| {each['name']} | {quantity(each['measured'], each['unit'], each['error'])} "
        f"| {quantity(each['theory'], each['unit'])} |\n"
        for each in json.loads(output_of(larmor, "run", name, "--measure", "--json"))["measures"]
    ]
    picture = f"![{scene['description']}](gallery/{name}.png)"
    return f"\n## `{name}`\n\n{picture}\n\n| | Measured | Theory |\n|---|---|---|\n" + "".join(rows)


def main() -> None:
    larmor = Path(sys.argv[1]) if len(sys.argv) > 1 else DOCS.parent / "build/bin/larmor"
    (DOCS / "gallery").mkdir(exist_ok=True)
    files = sorted((RESOURCES / "scenes").glob("*.toml"))
    with ThreadPoolExecutor(6) as pool:
        sections = list(pool.map(lambda file: section(larmor, file.stem, tomllib.loads(file.read_text())), files))
    (DOCS / "gallery.md").write_text(HEAD + "".join(sections))


if __name__ == "__main__":
    main()
