"""Lets the core find an NVRTC that came from NVIDIA's wheel, and so is not on the library path."""

import ctypes
import functools
import importlib.util
from pathlib import Path


@functools.cache
def load_nvrtc() -> None:
    package = importlib.util.find_spec("nvidia")
    for folder in (package and package.submodule_search_locations) or []:
        for library in Path(folder).glob("*/lib/libnvrtc.so.*"):
            ctypes.CDLL(str(library))
