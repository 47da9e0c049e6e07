"""A line of progress for a terminal or a notebook."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

Progress = bool | Callable[[float], object] | None
PATIENCE = 2  # seconds, before which nothing shows
SECONDS_APART = 0.25


@contextlib.contextmanager
def reporter(choice: Progress) -> Iterator[Callable[[float], object] | None]:
    """Gives the function that takes the share done. The line is wiped at the end."""
    if choice is None:
        choice = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    if not isinstance(choice, bool) or not choice:
        yield choice or None
        return
    start = time.monotonic()
    next_at, width = start + PATIENCE, 0

    def show(share: float) -> None:
        nonlocal next_at, width
        now = time.monotonic()
        if now < next_at:
            return
        left = f", {(now - start) * (1 - share) / share:.0f} s left" if share > 0 else ""
        line = f"[{'#' * int(30 * share):<30}] {share:.0%}{left}"
        next_at, width = now + SECONDS_APART, max(width, len(line))
        print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
