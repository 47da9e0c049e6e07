import numpy as np
import pytest

import larmor


@pytest.fixture
def bulb():
    """A lamp of 4π W in the middle of a sphere of 1 m."""
    return {
        "run": {"dt": "10 ns", "steps": 20},
        "source": [
            {
                "species": "alpha",
                "count": 50_000,
                "power": 4 * np.pi,
                "velocity": {"distribution": "isotropic", "energy": "3.5 MeV"},
            }
        ],
        "wall": [{"shape": "sphere", "radius": 1, "name": "bulb"}],
    }


def test_a_load_comes_back_as_arrays(bulb, backend):
    result = larmor.run(bulb, backend=backend)
    load = result.loads["bulb"]
    a, b, c = load.vertices[load.triangles].transpose(1, 0, 2)
    np.testing.assert_allclose(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2, load.area)
    assert np.average(load.power_density, weights=load.area) == pytest.approx(1, rel=0.005)
    assert result.summary["walls"][0]["power"] == pytest.approx(4 * np.pi)
    assert result.summary["walls"][0]["mean_energy"] == pytest.approx(3.5e6)
    del bulb["source"][0]["power"]
    assert larmor.run(bulb, backend=backend).loads == {}


def test_vtk_reads_the_same_load(bulb, backend, cli, tmp_path):
    xml = pytest.importorskip("vtkmodules.vtkIOXML")
    to_numpy = pytest.importorskip("vtkmodules.util.numpy_support").vtk_to_numpy
    (tmp_path / "s.toml").write_text(larmor.Scene(bulb).to_text())
    cli("run", "s.toml", "--tables", "tables")
    reader = xml.vtkXMLPolyDataReader()
    reader.SetFileName(str(tmp_path / "tables" / "bulb.vtp"))
    reader.Update()
    surface, load = reader.GetOutput(), larmor.run(bulb, backend=backend).loads["bulb"]
    np.testing.assert_array_equal(to_numpy(surface.GetPoints().GetData()), load.vertices)
    np.testing.assert_array_equal(to_numpy(surface.GetPolys().GetConnectivityArray()), load.triangles.ravel())
    for name in ("power_density", "power_density_error", "area"):
        np.testing.assert_array_equal(to_numpy(surface.GetCellData().GetArray(name)), getattr(load, name))


def test_a_mesh_stays_where_it_was_named(bulb, backend, tmp_path, monkeypatch):
    (tmp_path / "plate.obj").write_text("v 0 0 1\nv 2 0 1\nv 0 3 1\nf 1 2 3\n")
    monkeypatch.chdir(tmp_path)
    scene = larmor.Scene(bulb | {"wall": [{"shape": "mesh", "path": "plate.obj", "name": "plate"}]})
    monkeypatch.chdir(tmp_path.parent)
    scene["source.0.count"] = 100
    assert larmor.run(scene, backend=backend).loads["plate"].area == pytest.approx([3])
