"""The larmor-cli command."""

import os
import signal
import sys

from . import _core
from ._nvrtc import load_nvrtc


def main() -> int:
    load_nvrtc()
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    return _core.main([os.fsencode(word) for word in sys.argv])
