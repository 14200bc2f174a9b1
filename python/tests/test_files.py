"""Other programs must read what we write, and we must read what they write."""

import math
import xml.etree.ElementTree as ET
from pathlib import Path
from typing import Any

import ase
import ase.io
import extxyz
import gsd.fl
import gsd.hoomd
import numpy as np
import ohajiki
import ovito.io
import pandas as pd
import pytest
from ohajiki import InputError, Scene, Simulation
from ovito.modifiers import UnwrapTrajectoriesModifier

# Two balls that never meet, and cross the periodic sides of a box that is not centred.
START = np.array([[0.0, 2, 1], [1, 6, 2]])
VELOCITIES = np.array([[3.0, 0, -1], [-0.7, 0, 0.5]])
RADII, MASSES = [0.5, 0.25], [2.0, 3.0]
LOW, WIDTHS = np.array([-1.0, 1, 0]), np.array([4.0, 7, 5])
FRAMES, END = 41, 10


@pytest.fixture(params=[2, 3])
def keep(request: pytest.FixtureRequest) -> Any:
    """1 along the axes that the scene has, and 0 along z in 2D."""
    return np.array([1, 1, request.param - 2])


def flight(keep: Any) -> Simulation:
    d = keep.sum()
    box = {"min": LOW[:d], "max": (LOW + WIDTHS)[:d], "periodic": [True, False, True][:d]}
    return Simulation(Scene(START[:, :d], VELOCITIES[:, :d], RADII, MASSES, names=["big one", None], box=box))


def test_ase_reads_extended_xyz(keep: Any) -> None:
    flight(keep).run(END, every=0.25, trajectory="a.xyz")
    frames = ase.io.read("a.xyz", ":")
    last = frames[-1]
    assert (len(frames), last.info["Time"]) == (FRAMES, END)
    assert last.pbc.tolist() == [True, False, bool(keep[2])]
    assert last.cell.lengths() == pytest.approx(WIDTHS * keep)
    assert last.positions + last.arrays["map_shift"] * WIDTHS == pytest.approx(
        (START + END * VELOCITIES) * keep
    )
    assert last.get_velocities() == pytest.approx(VELOCITIES * keep)
    assert (last.get_masses().tolist(), last.arrays["radius"].tolist()) == (MASSES, RADII)


@pytest.mark.parametrize("name", ["a.xyz", "a.gsd"])
def test_ovito_reads_and_unwraps_a_trajectory(keep: Any, name: str) -> None:
    flight(keep).run(END, every=0.25, trajectory=name)
    pipeline = ovito.io.import_file(name)
    wrapped = pipeline.compute(FRAMES - 1)
    assert "Periodic Image" in wrapped.particles
    pipeline.modifiers.append(UnwrapTrajectoriesModifier())
    data = pipeline.compute(FRAMES - 1)
    shift = -(LOW + WIDTHS / 2) if name.endswith("gsd") else 0
    assert pipeline.num_frames == FRAMES
    assert data.cell[...].diagonal()[: keep.sum()] == pytest.approx(WIDTHS[: keep.sum()])
    assert data.cell[:2, 3] == pytest.approx((LOW + shift)[:2])
    assert data.particles.positions[...] == pytest.approx((START + END * VELOCITIES + shift) * keep, abs=1e-5)
    assert data.particles.velocities[...] == pytest.approx(VELOCITIES * keep)
    assert data.particles["Radius"][...].tolist() == RADII


def test_the_gsd_package_reads_gsd(keep: Any) -> None:
    flight(keep).run(END, every=0.25, trajectory="a.gsd")
    with gsd.hoomd.open("a.gsd") as frames:
        assert [frame.log["time"][0] for frame in frames] == [k / 4 for k in range(FRAMES)]
        last = frames[-1]
    balls, expected = last.particles, (START + END * VELOCITIES - LOW - WIDTHS / 2) * keep
    assert last.configuration.dimensions == keep.sum()
    assert last.configuration.box.tolist() == [*(WIDTHS * keep), 0, 0, 0]
    assert balls.position + balls.image * WIDTHS == pytest.approx(expected, abs=1e-5)
    assert balls.velocity == pytest.approx(VELOCITIES * keep)
    assert ((balls.diameter / 2).tolist(), balls.mass.tolist()) == (RADII, MASSES)
    assert [balls.types[k] for k in balls.typeid] == ["big one", "ball"]


@pytest.mark.parametrize("name", ["a.xyz", "a.gsd"])
def test_open_space_and_infinite_masses_are_read_by_all(name: str) -> None:
    Simulation(Scene([[0, 0], [9, 9]], [1, 0], masses=[1, math.inf])).run(1, every=1, trajectory=name)
    assert ovito.io.import_file(name).compute(1).particles.positions[...].tolist() == [[1, 0, 0], [10, 9, 0]]
    back = Simulation(name).run(100)
    assert (back.positions.tolist(), back.masses.tolist()) == ([[101, 0], [110, 9]], [1, math.inf])


@pytest.mark.parametrize("arithmetic", ["f64", "decimal"])
def test_the_extxyz_package_reads_extended_xyz(arithmetic: str) -> None:
    box = {"min": [-1e-7, 0], "max": [1e22, 9]}
    scene = Scene([[1, 1], [5, 5]], [[1e-30, 0], [0, 0]], masses=[2, math.inf], names=["a b", None], box=box)
    Simulation(scene, arithmetic).run(1, every=1, trajectory="a.xyz")
    last = extxyz.read_dicts("a.xyz", use_regex=True)[-1]
    assert (last.arrays["masses"].tolist(), last.arrays["name"].tolist()) == ([2, 1e300], ["a_b", "X"])
    assert (last.arrays["velo"][0, 0], last.cell[0, 0], last.info["Time"]) == (1e-30, 1e22, 1)


@pytest.mark.parametrize("name", ["a.xyz", "a.gsd"])
def test_a_frame_of_our_own_goes_on_as_its_run_did(keep: Any, name: str) -> None:
    whole = flight(keep).run(END, every=0.25, trajectory=name)
    rest = Simulation(ohajiki.load(name).with_values({"import.frame": 8})).run(END - 2)
    assert rest.positions == pytest.approx(whole.positions, abs=1e-5)
    assert "periodic = [true, false" in rest.scene().text


@pytest.mark.parametrize("name", ["a.xyz", "a.gsd"])
@pytest.mark.parametrize("pause", [1, 3.75, 4, 9])
def test_a_resumed_trajectory_has_the_same_bytes(name: str, pause: float) -> None:
    keep = np.ones(3, dtype=int)
    flight(keep).run(END, every=0.25, trajectory=f"whole-{name}")
    # As after a crash, the trajectory has gone further than its checkpoint.
    flight(keep).run(pause, every=0.25, trajectory=name, checkpoint="a.ckpt").run(
        30, every=0.25, trajectory=name
    )
    ohajiki.resume("a.ckpt").run(END)
    assert Path(name).read_bytes() == Path(f"whole-{name}").read_bytes()


def hoomd_file(tilt: float = 0) -> None:
    with gsd.hoomd.open("a.gsd", "w") as frames:
        for x in (0.1, 0.2):
            frame = gsd.hoomd.Frame()
            frame.configuration.box = [8, 8, 8, tilt, 0, 0]
            balls = frame.particles
            balls.N, balls.types, balls.typeid = 2, ["A", "B"], [1, 0]
            balls.position, balls.diameter = [[x, 0, 0], [3, 3, -3]], [0.6, 2]
            balls.velocity = [[1, 0, 0], [0, 0, 0]]
            frames.append(frame)


def test_a_gsd_frame_takes_what_it_lacks_from_the_first() -> None:
    hoomd_file()
    simulation = Simulation("a.gsd").run(5)
    assert simulation.positions == pytest.approx(np.array([[-2.8, 0, 0], [3, 3, -3]]))
    assert (simulation.radii.tolist(), simulation.names) == ([0.3, 1], ["B", "A"])


def test_a_tilted_or_damaged_gsd_file_is_refused() -> None:
    hoomd_file(tilt=0.5)
    with pytest.raises(InputError, match="tilted"):
        Simulation("a.gsd")
    hoomd_file()
    whole = Path("a.gsd").read_bytes()
    for length in [*range(0, len(whole), 97), len(whole) - 1]:
        Path("a.gsd").write_bytes(whole[:length])
        with pytest.raises(InputError, match="cut short"):
            Simulation("a.gsd")


def typed_file(**particles: Any) -> str:
    """Three particles in a box whose right angles were worked out in single precision."""
    frame = gsd.hoomd.Frame()
    frame.configuration.box = [20, 20, 20, 6e-17, -4.4e-8, 0]
    for key, value in {"N": 3, "position": [[-5, 0, 1], [0, 0, 0], [5, 0, 0]], **particles}.items():
        setattr(frame.particles, key, value)
    with gsd.hoomd.open("a.gsd", "w") as frames:
        frames.extend([frame, frame])
    return "a.gsd"


CUBE = {"type": "ConvexPolyhedron", "rounding_radius": 0.1, "vertices": [[1, 1, 1], [-1, -1, -1]]}


@pytest.mark.parametrize(
    ("shape", "radius"),
    [
        ({"type": "Sphere", "diameter": 0.3}, 0.15),
        ({"type": "Ellipsoid", "a": 2, "b": 2, "c": 2}, 2),
        ({**CUBE, "vertices": [[0, 0, 0]]}, 0.1),
        ({}, 0.5),
    ],
)
def test_a_gsd_ball_has_the_size_of_its_type_or_its_own(shape: Any, radius: float) -> None:
    shapes = [{"type": "Sphere", "diameter": 3}, shape, CUBE]
    types = {"types": ["ball", "B", "unused"], "typeid": [0, 1, 0], "type_shapes": shapes}
    simulation = Simulation(typed_file(**types))
    assert (simulation.radii.tolist(), simulation.names) == ([1.5, radius, 1.5], ["ball", "B", "ball"])
    assert Simulation(typed_file(**types, diameter=[1, 2, 4])).radii.tolist() == [0.5, 1, 2]


@pytest.mark.parametrize("shape", [CUBE, {"type": "Ellipsoid", "a": 2, "b": 2, "c": 1}])
def test_other_shapes_are_balls_only_if_given_a_radius(shape: Any) -> None:
    scene = ohajiki.load(typed_file(type_shapes=[shape]))
    with pytest.raises(InputError, match=shape["type"]):
        Simulation(scene)
    assert Simulation(scene.with_values({"import.radius": 2})).radii.tolist() == [2, 2, 2]


def test_the_shapes_of_hoomd_2_are_read_too() -> None:
    def with_state(name: str) -> str:
        with gsd.fl.open(typed_file(), "r+") as file:
            file.write_chunk(f"state/hpmc/{name}", np.array([0.25], dtype=np.float32))
            file.end_frame()
        return "a.gsd"

    assert Simulation(with_state("sphere/radius")).radii.tolist() == [0.25] * 3
    with pytest.raises(InputError, match="ellipsoid"):
        Simulation(with_state("ellipsoid/a"))


def test_gsd_types_default_to_a_and_undefined_ones_get_a_warning() -> None:
    assert Simulation(typed_file()).names == ["A"] * 3
    with pytest.warns(UserWarning, match="ball 1 is of type 2"):
        assert Simulation(typed_file(typeid=[0, 2, 1])).names == ["A", "2", "1"]


def test_every_element_moves_as_ase_says() -> None:
    atoms = ase.Atoms(numbers=range(119), positions=[[2 * k, 0, 1] for k in range(119)])
    atoms.set_velocities(np.ones((119, 3)))
    ase.io.write("a.xyz", atoms)
    simulation = Simulation("a.xyz")
    assert simulation.masses.tolist() == atoms.get_masses().tolist()
    assert simulation.velocities == pytest.approx(atoms.get_velocities())


def test_what_ovito_writes_of_disks_is_2d() -> None:
    flight(np.array([1, 1, 0])).run(0, trajectory="ours.gsd")
    pipeline = ovito.io.import_file("ours.gsd")
    columns = ["Particle Type", "Position.X", "Position.Y", "Position.Z", "Radius"]
    hybrid = {"atom_style": "hybrid", "atom_substyles": ("bond", "sphere"), "consecutive_type_ids": True}
    for name, kind, options in [
        ("a.xyz", "xyz", {"columns": columns}),
        ("dump.a", "lammps/dump", {"columns": columns}),
        ("data.a", "lammps/data", hybrid),
        ("a.gsd", "gsd/hoomd", {}),
    ]:
        ovito.io.export_file(pipeline, name, kind, **options)
        simulation = Simulation(name)
        assert simulation.radii == pytest.approx(RADII), name
        assert np.diff(simulation.positions, axis=0) == pytest.approx(np.diff(START[:, :2], axis=0)), name


def test_an_import_takes_its_format_dimensions_and_species_as_keywords() -> None:
    Path("start").write_text("x y name\n0 0 1\n2 0 2\n")
    scene = Scene(import_={"file": "start", "format": "csv", "dimensions": 3}, species={1: {"mass": 4}})
    simulation = Simulation(scene.with_values({"species.2.radius": 0.25}))
    assert (simulation.dimensions, simulation.masses.tolist()) == (3, [4, 1])
    assert simulation.radii.tolist() == [0.5, 0.25]


def test_what_ase_and_ovito_write_is_read() -> None:
    atoms = ase.Atoms("Ar2", positions=START + 1, masses=MASSES, cell=[9, 9, 9, 90, 90, 90], pbc=True)
    atoms.set_velocities(VELOCITIES)
    ase.io.write("ase.xyz", atoms)
    flight(np.ones(3, dtype=int)).run(0, trajectory="ours.gsd")
    pipeline = ovito.io.import_file("ours.gsd")
    ovito.io.export_file(
        pipeline, "ovito.data", "lammps/data", atom_style="sphere", consecutive_type_ids=True
    )
    columns = [f"{name}.{axis}" for name in ("Position", "Velocity") for axis in "XYZ"]
    ovito.io.export_file(pipeline, "ovito.xyz", "xyz", columns=["Particle Type", *columns, "Radius", "Mass"])
    for name in ("ase.xyz", "ovito.data", "ovito.xyz"):
        simulation = Simulation(name)
        assert simulation.velocities == pytest.approx(VELOCITIES), name
        # OVITO's densities are an eighth of those that LAMMPS defines, and ASE has no radii.
        assert name == "ovito.data" or simulation.masses == pytest.approx(MASSES), name
        assert name == "ase.xyz" or simulation.radii == pytest.approx(RADII), name
        assert np.diff(simulation.positions, axis=0) == pytest.approx(np.diff(START, axis=0)), name


def test_results_hold_each_measurement_as_a_table_and_a_labelled_plot(gas: Scene) -> None:
    report = Simulation(gas).run(60, measure="diffusion,rdf,speeds", results="out/gas").report()
    for name, label in {"msd": "lag", "rdf": "g(r)", "speeds": "speed", "pressure": "time"}.items():
        assert label in "".join(ET.parse(f"out/gas/{name}.svg").getroot().itertext())
    tables = {path.stem: pd.read_csv(path) for path in Path("out/gas").glob("*.csv")}
    for name in ("msd", "rdf", "speeds"):
        assert tables[name].to_dict("list") == report[name]
    assert tables["pressure"]["pressure"].sem() == pytest.approx(report["pressure_error"])
    assert tables["summary"]["diffusion"][0] == report["diffusion"]


def test_a_resumed_run_replaces_only_its_own_files(tmp_path: Path) -> None:
    saved, checkpoint = tmp_path / "end.toml", tmp_path / "run.checkpoint"
    ohajiki.Simulation("cradle").run(1, save=saved, checkpoint=checkpoint)
    resumed = ohajiki.resume(checkpoint).run(2).run(3)
    saved.write_text("my notes")
    with pytest.raises(ohajiki.InputError, match="did not write"):
        resumed.run(4)
    assert saved.read_text() == "my notes"
    resumed.run(4, save=saved)
    assert "[[ball]]" in saved.read_text()
