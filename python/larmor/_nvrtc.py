"""Lets the core find an NVRTC and a cuFFT that came from NVIDIA's wheels, and so are not on the library path."""

import ctypes
import functools
import importlib.util
from pathlib import Path


@functools.cache
def load_nvrtc() -> None:
    package = importlib.util.find_spec("nvidia")
    for folder in (package and package.submodule_search_locations) or []:
        for library in [*Path(folder).glob("*/lib/libnvrtc.so.*"), *Path(folder).glob("*/lib/libcufft.so.*")]:
            ctypes.CDLL(str(library))
