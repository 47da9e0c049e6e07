import pickle
import subprocess
import sys

import numpy as np
import pytest

import larmor
from larmor._window import save_with_arrays


def protons():
    return larmor.Scene({"run": {"duration": "0.1 us"}, "source": [{"species": "proton"}]})


def linear_field(points):
    return points @ np.array([[0, 0.5, 0], [0.5, 0, 0.25], [0, 0.25, 0]]) + [0, 0, 1]


def scene_of_arrays(seed):
    random = np.random.default_rng(seed)
    axes = [np.linspace(-1, 1, 5), np.array([-1, -0.5, 0.25, 0.5, 1]), np.linspace(-2, 2, 9)]
    scene = protons()
    scene.add_map(axes, B=linear_field(np.stack(np.meshgrid(*axes, indexing="ij"), -1)), scale=2)
    rs, zs = np.linspace(0, 2, 5), np.linspace(-2, 2, 7)
    scene.add_map((rs, zs), E=np.stack([np.outer(1e3 * rs, zs**0), np.zeros((5, 7)), np.outer(rs**0, -2e3 * zs)], -1))
    x, v = random.uniform(-0.3, 0.3, (50, 3)), random.normal(0, 1e6, (50, 3))
    scene.set_particles(0, x, v, weight=random.uniform(0, 2, 50), time=random.uniform(0, 5e-8, 50))
    return scene


def assert_same(first, second):
    assert list(first) == list(second)
    for name in first:
        np.testing.assert_array_equal(first[name], second[name], err_msg=name)


@pytest.mark.parametrize("seed", range(3))
def test_a_map_gives_back_a_linear_field(seed):
    points = np.random.default_rng(seed).uniform(-0.4, 0.4, (4, 5, 3))
    electric, magnetic = larmor.field(scene_of_arrays(seed), points)
    np.testing.assert_allclose(magnetic, 2 * linear_field(points), atol=1e-9)
    np.testing.assert_allclose(electric, points * [1e3, 1e3, -2e3], atol=1e-6)
    assert np.isnan(larmor.field(scene_of_arrays(seed), [5, 0, 0])[1]).all()


def test_arrays_equal_files_of_the_same_numbers(cli, same_as_csv, backend, tmp_path):
    scene = scene_of_arrays(1)
    cli("run", save_with_arrays(scene, tmp_path), "-o", "end.csv")
    same_as_csv(larmor.run(scene, backend).particles, "end.csv")


def test_a_run_of_centres_goes_on_from_its_arrays(circle, backend):
    # With v = x in B = z, the particle circles a centre one unit along -y.
    circle["run"] = {"pusher": "guiding-centre", "duration": 10}
    circle.set_particles(0, [0, 0, 0], [1, 0, 0.5])
    end = larmor.run(circle, backend).particles
    x, v = (np.stack([end[prefix + axis] for axis in "xyz"], axis=-1) for prefix in ("", "v"))
    circle.set_particles(0, x, v, centre=end["centre"])
    again = larmor.run(circle, backend).particles
    assert [again[axis][0] for axis in "xyz"] == pytest.approx([0, -1, 10], abs=1e-5)
    with pytest.raises(ValueError, match="neither 0 nor 1"):
        circle.set_particles(0, x, v, centre=[2])


def test_a_scene_is_pickled_with_its_arrays(backend):
    scene = scene_of_arrays(2)
    scene["source.0.count"] = 20
    program = "import sys, pickle, larmor; scene = pickle.load(sys.stdin.buffer); "
    program += f"pickle.dump(larmor.run(scene, {backend!r}), sys.stdout.buffer)"
    pickled = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(scene), capture_output=True, check=True
    )
    assert_same(pickle.loads(pickled.stdout).particles, larmor.run(scene, backend).particles)


def test_a_copy_keeps_its_arrays_and_its_own_keys(backend):
    scene = scene_of_arrays(3)
    wanted = larmor.run(scene, backend).particles
    copy = scene.copy()
    scene["field"] = []
    scene.set_particles(0, [0, 0, 0], [1, 0, 0])
    assert larmor.run(scene, backend).particles["x"] == pytest.approx([1e-7])
    assert_same(larmor.run(copy, backend).particles, wanted)


def test_lists_float32_and_strides_give_the_same(backend):
    x = np.random.default_rng(4).normal(size=(6, 3)).astype(np.float32)
    results = []
    for form in (x.astype(float), x, x.tolist(), np.asfortranarray(x), np.repeat(x, 2, axis=0)[::2], x.astype(">f8")):
        scene = protons()
        scene.set_particles(0, form, form)
        results.append(larmor.run(scene, backend).particles)
        assert_same(results[-1], results[0])
    np.testing.assert_allclose(results[0]["y"], x[:, 1].astype(float) * (1 + 1e-7), rtol=1e-12)


def with_value(shape, index, value):
    array = np.ones(shape)
    array[index] = value
    return array


GOOD = np.ones((5, 3))
AXIS = [0, 1, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s.set_particles(0, np.ones((5, 2)), GOOD), r"position: expected the shape \(5, 3\), not \(5, 2\)"),
        (lambda s: s.set_particles(0, GOOD, GOOD[:4]), r"velocity: expected the shape \(5, 3\), not \(4, 3\)"),
        (lambda s: s.set_particles(0, with_value((5, 3), (3, 1), np.nan), GOOD), "position: row 3 holds NaN"),
        (lambda s: s.set_particles(0, GOOD, with_value((5, 3), (4, 2), 6e8)), "velocity: row 4 moves at 2.001 times"),
        (lambda s: s.set_particles(0, GOOD, GOOD, with_value(5, 2, -1)), "weight: row 2 is negative"),
        (lambda s: s.set_particles(0, GOOD, GOOD, time=with_value(5, 1, np.inf)), "time: row 1 holds an infinity"),
        (lambda s: s.set_particles(0, GOOD * 1j, GOOD), "position: .*complex"),
        (lambda s: s.set_particles(0, [[1, 2, 3], [4]], GOOD), "position: expected an array"),
        (lambda s: s.set_particles(0, np.ones((0, 3))), "position: expected from 1"),
        (lambda s: s.set_particles(1, GOOD, GOOD), "no source 1"),
        (lambda s: s.add_map([AXIS] * 3, B=np.ones((3, 3, 3))), r"B: expected the shape \(3, 3, 3, 3\)"),
        (lambda s: s.add_map([AXIS] * 3, E=with_value((3,) * 4, (2, 0, 1), np.nan)), r"E: row \(2, 0, 1\) holds NaN"),
        (lambda s: s.add_map([AXIS, [0, 2, 1]], B=np.ones((3, 3, 3))), r"axes\[1\]: row 2 is not above"),
        (lambda s: s.add_map([AXIS] * 2, B=np.ones((3, 3, 3)), sclae=2), "sclae"),
        (lambda s: larmor.field(s, np.ones((3, 5))), "points: expected the shape"),
        (lambda s: larmor.run(s, every=0), "every"),
        (lambda s: larmor.run(s, "gpu"), "backend"),
    ],
)
def test_wrong_input_names_the_array_and_the_row(change, message):
    scene = protons()
    before = scene.to_text()
    with pytest.raises(ValueError, match=message):
        change(scene)
    assert scene.to_text() == before


def test_show_hands_the_window_a_scene(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="PATH"):
        larmor.show("gyration")
    (tmp_path / "larmor").write_text(f'#!/bin/sh\n/bin/cp "$1" {tmp_path}/shown.toml\n')
    (tmp_path / "larmor").chmod(0o755)
    larmor.show("gyration")
    assert larmor.Scene(tmp_path / "shown.toml").to_dict() == larmor.Scene("gyration").to_dict()
