import runpy
import signal
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from ohajiki import InputError, Scene, ShotOutcomes, Simulation, SimulationError

EIGHT_BALL = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "eight_ball.py"))


@pytest.mark.parametrize(("arithmetic", "count"), [("f64", 40), ("decimal:20", 2)])
def test_each_tried_shot_ends_as_if_played_alone(arithmetic: str, count: int) -> None:
    position = Simulation(Simulation("break").run().scene(), arithmetic)
    speeds, angles, sides = np.random.default_rng(1).uniform([0.2, 0, -0.4], [4, 360, 0.4], (count, 3)).T
    cue: dict[str, Any] = {"top": "-0.1", "elevation": 10, "squirt": 30, "ball": "cue"}
    tried = position.try_shots(speed=speeds, angle=angles, side=sides, **cue)
    assert (len(tried), position.time) == (count, 0)
    for k in range(count):
        alone = position.copy()
        hits = alone.play(speeds[k], angles[k], side=sides[k], **cue).partners(0)
        assert tried.positions[k].tolist() == alone.positions.tolist()
        assert tried.pocketed[k].tolist() == alone.pocketed.tolist()
        assert tried.first_hit[k] == [*hits, -1][0]


def test_the_arrays_of_shots_broadcast() -> None:
    position = Simulation(Scene(table={"preset": "carrom", "rack": "carrom"}))
    grid = position.try_shots([[0.1], [1]], [0, 5, 90])
    assert (grid.positions.shape, grid.pocketed.shape) == ((2, 3, 20, 2), (2, 3, 20))
    assert (grid.first_hit >= 0).tolist() == [[False] * 3, [True, True, False]]
    assert position.try_shots(1, 5).positions.tolist() == [grid.positions[1, 1].tolist()]
    assert position.try_shots([], 0).positions.shape == (0, 20, 2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"speed": [1, 2], "angle": [1, 2, 3]}, r"speed \(2,\), angle \(3,\)"),
        ({"speed": [1, -2], "angle": 0}, "shot 1: the speed"),
        ({"speed": 1, "angle": [0, np.nan]}, "not a number"),
        ({"speed": 1, "angle": 0, "elevation": 90}, "below 90"),
        ({"speed": np.ones((3000, 1)), "angle": np.ones(3000)}, "at most"),
    ],
)
def test_wrong_shots_are_refused(keys: dict[str, Any], message: str) -> None:
    with pytest.raises(InputError, match=message):
        Simulation("break").try_shots(**keys)


def test_trying_shots_lets_other_threads_work_and_stops_on_ctrl_c() -> None:
    box = {"min": [0, 0], "max": [1, 1]}
    endless = Simulation(Scene([[0.5, 0.5]], radii=0.03, cloth={"sliding": 0, "rolling": 0}, box=box))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        endless.try_shots([0, 1, 2], 10)
    # Left alone, it would take many seconds to find that they never rest.
    assert time.process_time() - start < 3


def test_the_examples_referee_knows_the_fouls() -> None:
    table = Simulation(Scene(table={"preset": "pool-7ft", "rack": "eight-ball"}))

    def verdict(group: list[int], first_hit: int, dropped: list[int], cushions: int) -> str:
        pocketed = np.isin(np.arange(16), dropped)[None]
        shot = ShotOutcomes(np.zeros((1, 16, 2)), pocketed, np.array([first_hit]), np.array([cushions]))
        return EIGHT_BALL["VERDICTS"][EIGHT_BALL["judge"](table, shot, group)[0]]

    solids = EIGHT_BALL["SOLIDS"]
    assert [verdict(solids, 1, [2], 0), verdict(solids, 1, [9], 0)] == ["pots", "misses"]
    assert {verdict(solids, *shot) for shot in [(9, [1], 1), (-1, [], 0), (1, [], 0), (1, [0, 1], 1)]} == {
        "fouls"
    }
    assert [verdict(solids, 1, [8], 0), verdict([], 8, [8], 0), verdict([], 8, [8, 0], 0)] == [
        "loses",
        "wins",
        "loses",
    ]


def test_the_example_plays_a_game_to_its_end(capsys: pytest.CaptureFixture[str]) -> None:
    winner = EIGHT_BALL["play"](0, angles=120)
    last = capsys.readouterr().out.splitlines()[-1]
    assert last.startswith((f"player {winner} wins", f"player {1 - winner} loses"))
    assert "8" in last.split()


CLOTH = """
box = {min = [0, 0], max = [8, 8]}
ball = [{position = [2, 2]}, {position = [4, 2.5]}, {position = [6, 6]}]
"""


@pytest.mark.parametrize(("rolls", "elevation"), [("true", 30), ("false", 0)])
@pytest.mark.parametrize(
    "feature",
    [
        "wall = [{normal = [-1, 0], point = [7.5, 0], velocity = [-0.1, 0], during = [0, 4]}]",
        "wall = [{normal = [-1, 0], point = [7.5, 0], temperature = 4}]",
        "sensor = [{normal = [1, 0], offset = -3}]",
        "friction = 0.5",
        "bond = [{balls = [0, 1], length = 3}]",
        "pair = [{restitution = 0.5}]",
        "pair = [{steps = [{within = 1.5, energy = -1}]}]",
    ],
)
def test_shots_are_tried_among_any_features(feature: str, rolls: str, elevation: float) -> None:
    position = Simulation(Scene.from_text(f"{CLOTH}cloth = {{sliding = 0.2, rolls = {rolls}}}\n{feature}"))
    tried = position.try_shots(5, [10, 20], side=0.2, elevation=elevation)
    for k, angle in enumerate([10, 20]):
        alone = position.copy()
        alone.play(5, angle, side=0.2, elevation=elevation)
        assert tried.positions[k].tolist() == alone.positions.tolist() != position.positions.tolist()


def test_no_shot_is_played_out_beside_a_shake() -> None:
    peg = "circle = [{center = [4, 5], radius = 0.5, shake = {amplitude = [0.2, 0], frequency = 1}}]"
    with pytest.raises(SimulationError, match="keep the walls still"):
        Simulation(Scene.from_text(f"{CLOTH}cloth = {{sliding = 0.2}}\n{peg}")).try_shots(5, 10)
