#!/usr/bin/env python3
"""Writes the gallery's VMEC equilibrium beside this file. It is of no real machine, and needs `pip install vmecpp`.

The boundary is an ellipse that turns about a helical axis, at a reactor's size and field, with no pressure or current.
Nothing is optimised, so most trapped alphas are lost.
"""

from pathlib import Path

import netCDF4
import numpy as np
import vmecpp

PERIODS, POLOIDAL_MODES, TOROIDAL_MODES, SURFACES = 4, 6, 4, 33
MAJOR_RADIUS, RADIUS, STRETCH, HELIX = 12.0, 1.8, 0.55, 0.7  # m
TOROIDAL_FLUX = 52.0  # Wb

# The amplitudes of R and Z, by (m, n).
BOUNDARY = {(0, 0): (MAJOR_RADIUS, 0), (0, 1): (HELIX, -HELIX), (1, 0): (RADIUS, RADIUS), (1, 1): (-STRETCH, STRETCH)}


def solve() -> vmecpp.VmecWOut:
    r, z = np.zeros((2, POLOIDAL_MODES, 2 * TOROIDAL_MODES + 1))
    for (m, n), amplitudes in BOUNDARY.items():
        r[m, TOROIDAL_MODES + n], z[m, TOROIDAL_MODES + n] = amplitudes
    settings = vmecpp.VmecInput(
        nfp=PERIODS,
        mpol=POLOIDAL_MODES,
        ntor=TOROIDAL_MODES,
        ns_array=np.array([9, SURFACES]),
        ftol_array=np.array([1e-10, 1e-14]),
        niter_array=np.array([2000, 10000]),
        phiedge=TOROIDAL_FLUX,
        ncurr=1,
        raxis_c=r[0, TOROIDAL_MODES:],
        zaxis_s=z[0, TOROIDAL_MODES:],
        rbc=r,
        zbs=z,
    )
    return vmecpp.run(settings, max_threads=1, verbose=False).wout


def save(wout: vmecpp.VmecWOut, path: Path) -> None:
    """Keeps only what Larmor reads, in float32, since the file is built into the program."""
    with netCDF4.Dataset(path, "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("radius", wout.ns)
        for name, value in {"nfp": wout.nfp, "ns": wout.ns, "lasym__logical__": 0}.items():
            file.createVariable(name, "i4")[...] = value
        for suffix, series in {"": ("rmnc", "zmns"), "_nyq": ("bsupumnc", "bsupvmnc")}.items():
            modes = file.createDimension("mn_mode" + suffix, len(getattr(wout, "xm" + suffix)))
            for name in ("xm" + suffix, "xn" + suffix):
                file.createVariable(name, "f4", (modes.name,))[:] = getattr(wout, name)
            for name in series:
                file.createVariable(name, "f4", ("radius", modes.name))[:] = getattr(wout, name).T


if __name__ == "__main__":
    equilibrium = solve()
    save(equilibrium, Path(__file__).with_name("rotating-ellipse.nc"))
    print(f"iota from {equilibrium.iotaf[0]:.3f} to {equilibrium.iotaf[-1]:.3f}, mean B {equilibrium.volavgB:.2f} T")
