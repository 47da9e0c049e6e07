import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import larmor

TIMINGS = ("push_seconds", "pushes_per_second")
TALLY = "[{name='arrival', wall=0, axes=[{of='t', bins=8}, {of='energy', bins=5}]}]"


def mirror():
    scene = larmor.Scene("magnetic-mirror")
    scene["source.0.count"] = 300
    scene["run.duration"] = "5 us"
    return scene


def without_timings(summary):
    return {key: value for key, value in summary.items() if key not in TIMINGS}


@pytest.mark.parametrize("name", ["magnetic-mirror", "cyclotron", "shaped-tokamak", "exb-drift"])
def test_a_run_equals_the_command_line_to_the_bit(name, cli, same_as_csv, backend):
    scene = larmor.Scene(name)
    scene["source.0.count"] = 200
    scene["run.steps"] = 1500
    printed = cli("run", name, "--set", "source.0.count=200", "--steps", 1500, "--details", "-o", "end.csv")
    for _ in range(2):  # the second takes up the first one's simulation
        result = larmor.run(scene, backend, details=True)
        same_as_csv(result.particles, "end.csv")
        assert without_timings(result.summary) == without_timings(printed)


def test_orbits_hits_tallies_and_plots_equal_the_files(cli, same_as_csv, backend, tmp_path):
    (tmp_path / "s.toml").write_text(f"tally = {TALLY}\n" + mirror().to_text())
    flags = ["--every", 700, "--sample", 7, "--details", "--tables", "tables", "--measure"]
    printed = cli("run", "s.toml", "-o", "orbits.csv", *flags)
    options = {"every": 700, "sample": 7, "details": True, "plots": True, "measure": True}
    result = larmor.run(tmp_path / "s.toml", backend, **options)
    assert result.orbits["x"].shape == (-(-printed["steps"] // 700) + 1, 7)
    same_as_csv(result.orbits, "orbits.csv")
    same_as_csv(result.hits, "tables/all-hits.csv")
    same_as_csv(result.tallies["arrival"], "tables/arrival.csv")
    same_as_csv(result.plots["lost"], "tables/lost.csv")
    assert result.summary["measures"] == printed["measures"]

    plain = larmor.run(tmp_path / "s.toml", backend, every=700)
    assert plain.tallies["arrival"]["total"].sum() == len(plain.hits["wall"]) == plain.summary["lost"] > 0
    lost = plain.plot("losses").lines[0].get_ydata()[-1]
    assert lost == pytest.approx(100 * plain.summary["lost_fraction"])
    assert plain.plot().name == "3d"
    assert plain.plot("arrival").collections[0].get_array().sum() == plain.summary["lost"]
    assert len(plain.plot("hits").collections[0].get_offsets()) == plain.summary["lost"]
    assert result.plot("lost").get_ylabel() == "lost (%)"
    with pytest.raises(ValueError, match="every=N"):
        result.plot("nothing")


def test_a_changed_parameter_acts(circle, backend):
    for k in (1, 2, np.float32(0.5), *range(3, 22)):
        circle["parameters.k"] = k
        assert circle["parameters.k"] == k
        assert larmor.run(circle, backend).particles["x"][0] == pytest.approx(np.sin(k) / k, abs=1e-4)


@pytest.mark.parametrize(("key", "value"), [("run.dtt", 1), ("parameters.ratoi", 2), ("source.0.count", -3)])
def test_wrong_input_has_the_command_lines_message(key, value, cli, backend):
    scene = larmor.Scene("magnetic-mirror")
    with pytest.raises(ValueError, match=re.escape(key)) as error:
        scene[key] = value
        larmor.run(scene, backend)
    assert cli("run", "magnetic-mirror", "--set", f"{key}={value}") == f"{error.value}\n"


def test_a_refused_change_changes_nothing(circle):
    before = circle.to_text()
    for key, value in [("field.3.B", [0, 0, 1]), ("run.dt", None), ("source.0.colour", "red")]:
        with pytest.raises(ValueError, match=key):
            circle[key] = value
    assert circle.to_text() == before
    circle["title"] = 'a "b" \\ \n[run]\n é'
    assert larmor.Scene(circle.to_dict())["title"] == 'a "b" \\ \n[run]\n é'


def test_warnings_are_pythons(circle, backend):
    circle["run.dt"] = 1
    with pytest.warns(larmor.LarmorWarning) as caught:
        result = larmor.run(circle, backend)
    assert [str(each.message) for each in caught] == result.summary["warnings"]
    assert caught[0].filename == __file__


@pytest.mark.parametrize("dt", [0.001, "auto"])
def test_an_update_acts_on_the_running_particles_and_the_run_ends_on_time(dt, circle, backend):
    circle["run.dt"] = dt
    circle["run.tolerance"] = 1e-6
    simulation = larmor.Simulation(circle, backend)
    simulation.advance(round(0.5 / simulation.dt))
    circle["parameters.k"] = 40
    simulation.update(circle)
    result = simulation.run()
    assert simulation.time == pytest.approx(1, abs=1e-12)
    assert result.particles["vx"][0] == pytest.approx(np.cos(0.5 + 20), abs=0.005)


def test_a_live_column_is_no_copy_and_outlives_its_simulation(circle, backend):
    arrays = pytest.importorskip("cupy") if backend == "cuda" else np
    simulation = larmor.Simulation(circle, backend)
    x = arrays.from_dlpack(simulation.column("x"))
    simulation.advance(500)
    assert float(x[2]) == pytest.approx(np.sin(0.5), abs=1e-6)
    simulation.restart()
    simulation.advance(100)
    again = arrays.from_dlpack(simulation.column("x"))
    del simulation
    larmor.Simulation(circle, backend).advance(900)
    assert [float(x[2]), float(again[2])] == pytest.approx(np.sin([0.5, 0.1]), abs=1e-6)


def test_other_threads_run_and_ctrl_c_interrupts(circle, backend):
    circle["run.duration"] = 1e9
    circle["source.0.count"] = 10_000
    simulation = larmor.Simulation(circle, backend)
    running, refusals = threading.Event(), []

    def interrupt():
        running.wait()
        try:
            simulation.advance(1)
        except RuntimeError as error:
            refusals.append(str(error))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run(progress=lambda share: running.set())
    assert "another thread" in refusals[0]
    with pytest.raises(RuntimeError, match="restart"):
        simulation.advance(1)
    simulation.restart()
    simulation.advance(1000)
    assert simulation.particles()["x"][0] == pytest.approx(np.sin(1), abs=1e-6)


def test_progress_shows_in_a_notebook_after_a_while(monkeypatch, capsys):
    from larmor._progress import reporter

    monkeypatch.setitem(sys.modules, "ipykernel", None)
    clock = iter([0, 1, 10])
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: next(clock))
        with reporter(None) as report:
            report(0.1)
            report(0.25)
    assert re.fullmatch(r"\r\[#{7} +\] 25%, 30 s left\r +\r", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("name", "tolerance"), [("tune_lens", 0.002), ("loss_cone", 0.6), ("numpy_field", 0.002), ("cutoff_map 40", 0.06)]
)
def test_an_example_agrees_with_its_theory(name, tolerance, tmp_path):
    name, *arguments = name.split()
    example = Path(__file__).parents[2] / "examples" / f"{name}.py"
    command = [sys.executable, "-B", "-W", "error::RuntimeWarning", example, *arguments]
    printed = subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout
    pairs = re.findall(r"(?m)^.*?(?:=|up to) (\S+) .*(?:theory|OTSO) gives (\S+)", printed)
    assert len(pairs) == len(printed.splitlines()) > 0
    for found, theory in pairs:
        assert float(found) == pytest.approx(float(theory), abs=tolerance)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_python_runs(page, tmp_path, monkeypatch):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (Path(__file__).parents[2] / page).read_text())
    assert blocks
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), {})


def test_guiding_centres_slow_down_in_python():
    scene = larmor.Scene("alpha-heating")
    scene["source.0.count"] = 200
    result = larmor.run(scene)
    assert result.summary["to_full_orbit"] >= result.summary["lost"] > 0
    # The electrons' drag alone takes 27% of the energy in that time, and the ions' a little more.
    alive = result.particles["energy"][result.particles["status"] == "alive"]
    assert 0.70 < alive.mean() / 3.5e6 < 0.73


def test_electrodes_space_charge_and_beam_plots_reach_python(backend):
    scene = larmor.Scene("reflectron")
    for source in range(3):
        scene[f"source.{source}.count"] = 100
    electric, _ = larmor.field(scene, [0.3, 0, 0])
    assert electric == pytest.approx([-2954 / 0.15, 0, 0])
    assert "time-of-flight" in larmor.run(scene, backend=backend, plots=True).plots

    beam = larmor.Scene("space-charge-beam")
    beam["source.0.count"] = 5000
    sizes = larmor.run(beam, backend=backend, plots=True).plots["beam-size"]
    assert sizes["sigma_y"][-1] == pytest.approx(1.85e-3, rel=0.08)  # half the radius, near the screen
    with pytest.raises(ValueError, match="only at the start"):
        larmor.field(beam, [0, 0, 0], time=1e-9)
