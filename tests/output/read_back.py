"""Reads the series that test_series.cpp writes with other people's programs.

Usage: read_back.py SERIES.h5 SERIES.pvd SCENE
"""

import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import openpmd_viewer as viewer
from openpmd_validator import check_h5 as validator
from vtkmodules import vtkIOXML as vtk_xml
from vtkmodules.util import numpy_support as vtk_numpy

LIGHT_SPEED = 299792458.0
ELECTRON_VOLT = 1.602176634e-19
STEPS = [0, 5, 10]
DT = 0.25
SOURCES = np.repeat([0, 2], [40, 7])
MASSES = np.array([2e-27, 3e-27, 9e-31])[SOURCES]
IDS = np.arange(len(SOURCES))
STATUS = np.select([IDS % 10 == 3, IDS % 10 == 4], [8, 2], 0)


def positions(step: int) -> Any:
    return np.stack([IDS + step, 2.0 * IDS, -0.5 * IDS - step], axis=1)


def proper_velocities(step: int) -> Any:
    return 1e7 * np.stack([IDS + 1.0, 0 * IDS + step, -2.0 * IDS], axis=1)


def same(actual: Any, expected: Any) -> None:
    np.testing.assert_allclose(actual, expected, rtol=1e-12)


def check_openpmd(path: str) -> None:
    errors, warnings = validator.check_file(path)
    # Larmor does not know the author's name.
    assert (errors, warnings) == (0, 1), (errors, warnings)

    series = viewer.OpenPMDTimeSeries(path, backend="h5py")
    same(series.iterations, STEPS)
    same(series.t, DT * np.array(STEPS))
    names = ["x", "ux", "w", "id", "status"]
    for step in STEPS:
        for source, species in enumerate(["ions", "none", "fast_electrons"]):
            x, ux, w, ids, status = series.get_particle(names, species, iteration=step)
            own = SOURCES == source
            same(ids, IDS[own])
            same(x, positions(step)[own, 0])
            same(ux, proper_velocities(step)[own, 0] / LIGHT_SPEED)
            same(w, 1.0 + IDS[own])
            same(status, STATUS[own])

    tracker = viewer.ParticleTracker(series, "ions", iteration=0, select={"x": [4.5, 7.5]})
    for step in STEPS:
        (z,) = series.get_particle(["z"], "ions", iteration=step, select=tracker)
        same(z, positions(step)[5:8, 2])


def read_vtp(path: Path) -> Any:
    reader = vtk_xml.vtkXMLPolyDataReader()
    complaints: list[str] = []
    for event in ["ErrorEvent", "WarningEvent"]:
        reader.AddObserver(event, lambda _, name: complaints.append(name))
    reader.SetFileName(str(path))
    reader.Update()
    assert not complaints, path
    return reader.GetOutput()


def check_snapshot(data: Any, step: int) -> None:
    u = proper_velocities(step)
    gamma = np.sqrt(1 + (u**2).sum(axis=1) / LIGHT_SPEED**2)
    expected = {
        "id": IDS,
        "source": SOURCES,
        "status": STATUS,
        "time": np.where(STATUS == 8, 0.125, step * DT),
        "velocity": u / gamma[:, None],
        "energy": (gamma - 1) * MASSES * LIGHT_SPEED**2 / ELECTRON_VOLT,
        "weight": 1.0 + IDS,
        "centre": 1 * (IDS % 3 == 0),
    }
    for name, values in expected.items():
        same(vtk_numpy.vtk_to_numpy(data.GetPointData().GetArray(name)), values)
    same(vtk_numpy.vtk_to_numpy(data.GetPoints().GetData()), positions(step))
    same(vtk_numpy.vtk_to_numpy(data.GetVerts().GetConnectivityArray()), IDS)
    assert data.GetNumberOfVerts() == len(IDS)


def check_vtk(path: Path, scene: str) -> None:
    entries = list(ElementTree.parse(path).iter("DataSet"))
    # The last snapshot has no rows.
    for step, entry in zip([*STEPS, 15], entries, strict=True):
        assert float(entry.attrib["timestep"]) == step * DT
        data = read_vtp(path.parent / entry.attrib["file"])
        fields = data.GetFieldData()
        assert fields.GetArray("TimeValue").GetValue(0) == step * DT
        assert fields.GetAbstractArray("scene").GetValue(0) == scene
        assert fields.GetAbstractArray("version").GetValue(0).startswith("Larmor ")
        assert fields.GetAbstractArray("sourceNames").GetValue(2) == "fast <electrons>"
        if step in STEPS:
            check_snapshot(data, step)
        else:
            assert data.GetNumberOfPoints() == 0


if __name__ == "__main__":
    check_openpmd(sys.argv[1])
    check_vtk(Path(sys.argv[2]), Path(sys.argv[3]).read_text(encoding="utf-8"))
