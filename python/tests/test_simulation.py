import base64
import copy
import decimal
import html
import math
import pickle
import signal
import threading
import time
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import billiards
import numpy as np
import ohajiki
import pytest
from billiards.obstacles import InfiniteWall
from ohajiki import InputError, Scene, Simulation


def test_a_head_on_pair_follows_the_textbook() -> None:
    scene = Scene([[0, 0, 0], [3, 0, 0]], [[2, 0, 0], [0, 0, 0]], masses=[1, 3], restitution=0.5)
    simulation = Simulation(scene)
    (collision,) = simulation.collisions(2)
    assert (collision.time, collision.kind, collision.ball, collision.other) == (1, "ball", 0, 1)
    assert (collision.point.tolist(), collision.impulse) == ([2.5, 0, 0], 2.25)
    assert collision.after[:, 0].tolist() == simulation.velocities[:, 0].tolist() == [-0.25, 0.75]
    assert simulation.positions[:, 0].tolist() == [1.75, 3.75]


@pytest.mark.parametrize("balls", [2, 10])
@pytest.mark.parametrize("seed", range(10))
def test_the_first_collisions_agree_with_the_billiards_package(balls: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    cells = random.permutation([(x, y) for x in (1, 3, 5, 7) for y in (1, 3, 5, 7)])[:balls]
    positions, velocities = cells + random.uniform(-0.1, 0.1, (balls, 2)), random.normal(size=(balls, 2))
    radii, masses = random.uniform(0.5, 0.89, balls), random.uniform(0.5, 5, balls)
    simulation = Simulation(Scene(positions, velocities, radii, masses, box={"min": [0, 0], "max": [8, 8]}))
    ours = simulation.collisions(math.inf, max_collisions=20)

    corners = [(0, 0), (8, 0), (8, 8), (0, 8)]
    table = billiards.Billiard([InfiniteWall(corners[k - 1], corners[k]) for k in range(4)])
    for ball in zip(positions, velocities, radii, masses, strict=True):
        table.add_ball(*ball)
    theirs = table.evolve(simulation.run(simulation.time + 1e-6).time)
    assert ours.time == pytest.approx([collision[0] for collision in theirs], abs=1e-8)
    assert [c.ball for c in ours] == [collision[1] for collision in theirs]
    assert simulation.velocities == pytest.approx(table.balls_velocity, abs=1e-7)


def test_the_report_is_the_commands(gas: Scene, command: Callable[..., Any]) -> None:
    Path("gas.toml").write_text(gas.text)
    report = Simulation("gas.toml").run(60, warm_up=1, measure="rdf,speeds,diffusion").report()
    assert report == command("run", "gas.toml", "--until=60", "--warm-up=1", "--measure=rdf,speeds,diffusion")
    assert report.keys() >= {"pressure_error", "rdf", "speeds", "diffusion", "msd", "balls"}


def test_decimals_keep_their_digits_in_and_out() -> None:
    scene = Scene([[0, 0], [2, "sqrt(3) / 2"]], [[Fraction(1, 3), 0], [0, 0]], masses=[Decimal(1), math.inf])
    simulation = Simulation(scene, "decimal:60")
    (collision,) = simulation.collisions(5)
    with decimal.localcontext(prec=70):
        assert abs(collision.time - Decimal("4.5")) < Decimal("1e-57")
        assert abs(simulation.velocities[0, 1] + Decimal(3).sqrt() / 6) < Decimal("1e-57")
        assert abs(simulation.report()["kinetic_energy"] - Decimal(1) / 18) < Decimal("1e-57")
    assert simulation.report()["balls"][1]["mass"] == simulation.masses[1] == Decimal("inf")


def test_auto_agrees_with_a_run_in_many_digits_where_f64_is_lost() -> None:
    positions = [Simulation("table", choice).run(600).positions for choice in ("auto", "decimal:300", "f64")]
    errors = [np.abs(other.astype(float) - positions[1].astype(float)).max() for other in positions]
    assert errors[0] < 1e-13 < 1e-6 < errors[2]


def test_compare_finds_the_stepped_cradle_wrong_in_binary_only() -> None:
    rows = ohajiki.compare("cradle", methods=["event", "stepped"], arithmetics="f64,decimal")
    assert [row["agrees"] for row in rows] == [True, True, False, True]


def test_a_trajectory_unwraps_to_a_straight_line() -> None:
    scene = Scene([[1, 1]], [3, -1], box={"min": [0, 0], "max": [4, 5], "periodic": True})
    path = Simulation(scene).trajectory(10, every=0.5)
    assert path.times.tolist() == [k / 2 for k in range(21)]
    assert (path.positions + path.images * [4, 5])[:, 0] == pytest.approx(1 + np.outer(path.times, [3, -1]))


def test_a_loop_can_react_to_each_collision_at_its_instant() -> None:
    simulation = Simulation(Scene([[1, 1]], [1, 0], box={"min": [0, 0], "max": [9, 2]}, names=["a"]))
    times = []
    for collision in simulation.each_collision(14.6):
        times.append(collision.time)
        simulation.set_velocity("a", 2 * collision.after[0])
    assert (times, simulation.time) == ([7.5, 11.5, 13.5, 14.5], 14.6)


def test_a_program_drives_a_paddle_by_name_or_by_number() -> None:
    simulation = Simulation(Scene([[1.5, 0]]))
    simulation.add_segment([0, -1], [0, 1], name="paddle")
    simulation.set_wall_velocity("paddle", [1, 0], duration=1.5)
    assert simulation.run(2).velocities.tolist() == [[2, 0]]
    simulation.set_wall_velocity(0, [4, 0])
    assert simulation.run(3).velocities.tolist() == [[6, 0]]
    with pytest.raises(ohajiki.InputError, match="no shape is called"):
        simulation.set_wall_velocity("bat", [1, 0])


def test_commands_add_and_remove_balls_and_walls() -> None:
    simulation = Simulation(Scene([[0, 0]]))
    assert simulation.add_ball([5, 5], mass=2, name="new", color="teal") == 1
    simulation.add_wall([-1, 0], [6, 0])
    simulation.add_segment([8, -9], [8, 9], restitution=0.5)
    simulation.add_circle([0, 5], 1)
    simulation.remove_wall(0)
    simulation.remove_ball(0)
    simulation.move_ball("new", [3.5, 5])
    simulation.push(0, [1, 0])
    simulation.scale_velocities(2)
    hits = simulation.collisions(17)
    assert (hits.time.tolist(), hits.other.tolist()) == ([4, 16], [0, 1])


def test_a_shot_on_a_copy_pots_a_ball_and_leaves_the_position_alone() -> None:
    pocket = {"center": [0, 0], "radius": 0.06}
    position = Simulation(Scene([[0.5, 0.5], [0.3, 0.3]], radii=0.03, cloth={}, pocket=[pocket]))
    before, trial = position.positions, position.copy()
    shot = trial.play(1.5, 225, top=-0.4)
    assert (shot.partners(0), shot.dropped) == ([1], [1])
    assert (shot[shot.kind == "pocket"].ball.tolist(), shot[:1].kind.tolist()) == ([1], ["ball"])
    assert trial.is_at_rest
    assert trial.pocketed.tolist() == [False, True]
    assert (position.positions == before).all()


@pytest.mark.filterwarnings("ignore:diffusion is left out")
@pytest.mark.parametrize("arithmetic", ["f64", "decimal:20"])
def test_pickles_copies_and_checkpoints_go_on_with_the_same_bits(arithmetic: str) -> None:
    scene = ohajiki.load("gas").with_values({"gas.count": 12})
    options: Any = {"warm_up": 1, "measure": ["diffusion", "rdf", "speeds"]}
    whole = Simulation(scene, arithmetic).run(60, **options).report()
    for pause in (0.5, 31):
        half = Simulation(pickle.loads(pickle.dumps(scene)), arithmetic)
        half.run(pause, checkpoint="half.ckpt", **options)
        for twin in (pickle.loads(pickle.dumps(half)), copy.deepcopy(half), ohajiki.resume("half.ckpt")):
            assert twin.run(60).report() == whole


def test_compress_gives_a_scene_at_the_packing(gas: Scene) -> None:
    scene, report = ohajiki.compress(gas, 0.5, rate=0.1)
    assert report["packing"] == pytest.approx(0.5)
    assert Simulation(scene).radii == pytest.approx(np.full(108, 0.5 * (0.5 / 0.3) ** (1 / 3)))


def test_a_run_lets_other_threads_work_and_is_usable_after_ctrl_c(gas: Scene) -> None:
    simulation, fractions = Simulation(gas), []
    # A shell's background job starts with SIGINT ignored, and OVITO's handler then crashes on it.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt() -> None:
        while not fractions:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run(1e6, progress=lambda _, fraction: fractions.append(fraction))
    end = simulation.time + 1
    assert 0 < fractions[0] < 1
    assert simulation.run(end).report() == Simulation(gas).run(end).report()


def test_a_notebook_shows_the_player_with_the_title_as_text() -> None:
    simulation = Simulation(ohajiki.load("cradle").with_values({"title": '"><script>alert(1)'})).run(4)
    page = simulation.to_html()
    assert "<script>alert" not in page
    assert len(page) > len(Simulation("cradle").to_html()) + 1000
    assert html.escape(page) in str(simulation._repr_html_())


@pytest.mark.parametrize(("dimensions", "count"), [(2, 300), (3, 2500)])
def test_a_cell_that_ends_in_a_gas_stores_a_megabyte_and_plays_its_end(dimensions: int, count: int) -> None:
    gas = Scene(gas={"dimensions": dimensions, "count": count, "packing": 0.1, "spread": 0.1})
    simulation = Simulation(gas).run(0.5)
    cell = str(simulation._repr_html_())
    assert 900_000 < len(cell) < 1_030_000
    assert ("to_html()" in cell.split("</iframe>")[1]) == (count > 300)
    last_frame = html.unescape(cell).split('<script id="frames"')[1].split("</script>")[0].split()[-1]
    assert b'"time":0.5' in base64.b64decode(last_frame)
    assert simulation._repr_png_() is None


def test_a_cell_that_ends_in_a_crowd_stores_a_picture() -> None:
    crowd = Simulation(Scene(gas={"dimensions": 2, "count": 2501, "packing": 0.1}))
    assert crowd._repr_html_() is None
    assert (crowd._repr_png_() or b"").startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (lambda: Scene([1, 2]), InputError, "shape"),
        (lambda: Scene([[1, 2], [3]]), InputError, "shape"),
        (lambda: Scene([[0, 0]], [[1, 2, 3]]), InputError, "shape"),
        (lambda: Scene([[0, 0], [2, math.nan]]), InputError, "ball 1 is nan"),
        (lambda: Scene([[0, 0]], radii=object()), TypeError, "number"),
        (lambda: Simulation(Scene([[0, 0]], masses=-1)), InputError, "mass of ball 0"),
        (lambda: Simulation(Scene(gravty=[0, 1])), InputError, "gravity"),
        (lambda: Simulation("cradel"), InputError, "cradle"),
        (lambda: Simulation("cradle", "float"), InputError, "no arithmetic"),
        (lambda: Simulation("cradle").run(math.nan), InputError, "nan"),
        (lambda: Simulation("cradle").run(1, evry=1), TypeError, "evry"),
        (lambda: Simulation("cradle").run(1, measure="rfd"), InputError, "rdf"),
        (lambda: Simulation("cradle").run(2).run(1), InputError, "already"),
        (lambda: Simulation("cradle").push(99, [1, 0]), InputError, "99"),
        (lambda: Simulation("cradle").push(-1, [1, 0]), InputError, "whole number"),
        (lambda: Simulation("cradle").push(0, [1, 0, 0]), InputError, "2D"),
        (lambda: Simulation("cradle").push(0, [math.nan, 0]), InputError, "not a number"),
        (lambda: Simulation("cradle").play(1, 0), InputError, "cloth"),
        (
            lambda: Simulation(Scene([[0, 0], [3, 0]], [[1, 0], [0, 0]], masses=math.inf)).run(5),
            ohajiki.SimulationError,
            "ball",
        ),
    ],
)
def test_a_fault_is_an_ordinary_exception(
    fault: Callable[[], object], kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind, match=words):
        fault()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda: Simulation("cradle").run("soon"), "^until=soon: "),
        (lambda: Simulation("cradle").run(2).run(1), "a later `until`$"),
        (lambda: Simulation("cradle").run(1, warm_up=2), "^warm_up=2: .* a later `until`$"),
        (
            lambda: Simulation("cradle").run(1, every=1, per_decade=1),
            "^`per_decade` takes the place of `every`:",
        ),
        (lambda: Simulation("cradle").run(1, checkpoint_every=1), "^checkpoint_every: .* add `checkpoint`$"),
        (lambda: Simulation("cradle").trajectory(math.inf), "Give `every`"),
        (lambda: Simulation("cradle", method="euler"), '^method="euler": '),
        (lambda: Simulation(ohajiki.load("gas").with_values({"gas.count": -1})), "^gas.count=-1: "),
        (lambda: Simulation("zzzzzz"), r"`examples\(\)` lists"),
        (lambda: ohajiki.compress("gas", "full"), "^to=full: "),
        (lambda: ohajiki.compare("cradle", tolerance=0), "^tolerance=0: "),
        (lambda: ohajiki.sweep("cradle", {"restitution": []}), "^restitution: a value is missing: give one"),
    ],
)
def test_a_fault_names_the_argument_and_no_flag(fault: Callable[[], object], words: str) -> None:
    with pytest.raises(InputError, match=words) as raised:
        fault()
    assert "--" not in str(raised.value)


def test_the_counts_of_a_decimal_run_are_integers() -> None:
    scene = Scene([[0, 0], [3, 0]], bond=[{"balls": [0, 1]}], pair=[{"steps": [{"within": 2, "energy": 1}]}])
    report = Simulation(scene, "decimal").report()
    assert [type(report[key]) for key in ("ball_collisions", "bond_events", "step_events")] == [int] * 3


def test_a_trajectory_without_an_end_stops_where_the_balls_do() -> None:
    position = Simulation(Scene(table={"preset": "pool-7ft"}))
    played = position.copy()
    played.play(1, 20)
    position.strike(1, 20)
    with pytest.raises(InputError, match=r"math\.inf"):
        position.run()
    path = position.trajectory(math.inf, every=0.5)
    assert path.positions[-1].tolist() == played.positions.tolist()


def test_a_scene_names_the_plural_of_a_balls_key() -> None:
    with pytest.raises(TypeError, match="radii"):
        Scene([[0, 0]], radius=0.1)


def test_a_ball_that_only_spins_rolls_off_at_two_sevenths_of_its_surfaces_speed() -> None:
    simulation = Simulation(Scene([[0, 0]], radii=0.5, cloth={"rolling": 0}))
    simulation.set_spin(0, [0, 7, 0])
    assert simulation.run(5).velocities[0] == pytest.approx([1, 0])


def test_a_ball_that_is_put_off_the_table_is_warned_of_once(recwarn: pytest.WarningsRecorder) -> None:
    simulation = Simulation("break")
    simulation.move_ball("cue", [5, 5])
    simulation.set_velocity("cue", [0, 0])
    simulation.move_ball("cue", [0.5, 0.5])
    [warning] = recwarn
    assert "is off the table" in str(warning.message)
    assert warning.filename == __file__


def test_the_pressure_is_that_of_the_room_since_it_last_changed() -> None:
    text = "box = {min = [0, 0], max = [10, 10]}\nball = [{position = [5, 2], velocity = [0, 1]}]"
    simulation = Simulation(Scene.from_text(text)).run(18)
    simulation.add_wall([0, -1], [0, 4])
    report = simulation.run(48).report()
    # It now crosses in 3 units of time, and gives an impulse of 2 to a boundary of 28.
    assert (report["volume"], report["pressure"]) == pytest.approx((40, 2 / 3 / 28))


def test_a_number_that_is_left_out_is_warned_of() -> None:
    with pytest.warns(UserWarning, match="too short"):
        assert "diffusion" not in Simulation("gas").run(1, measure="diffusion").report()


def test_a_tube_and_an_ellipse_are_added_in_mid_run() -> None:
    tube = Simulation(Scene([[0, 0, 0]], [[1, 0, 1]]))
    tube.add_cylinder([0, 0, 0], [0, 0, 1], 2.5, inside=True, name="tube")
    assert tube.run(3).positions[0] == pytest.approx([1, 0, 3])
    assert tube.report()["walls"]["tube"]["collisions"] == 1
    oval = Simulation(Scene([[0, -4]], [[0.6, 0.8]], radii=0))
    oval.add_ellipse([0, 0], [5, 3], angle=90, inside=True)
    assert oval.run(10).positions[0] == pytest.approx([0, 4])
