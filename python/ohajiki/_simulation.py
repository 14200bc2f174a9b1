"""A scene in motion."""

import copy
import html
import json
import operator
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, Unpack

from ohajiki import _core, _text
from ohajiki._commands import Commands
from ohajiki._core import InputError
from ohajiki._options import Options, Progress, plan, showing, words
from ohajiki._records import Collision, Collisions, Column, Trajectory
from ohajiki._scene import Scene, scene_of
from ohajiki._shots import ShotOutcomes, Values, shot_keys
from ohajiki._text import Path, Value

#: ``to_html`` plays the run of up to this many balls, and shows only the present state of more.
_PLAYED_BALLS = 20_000
#: A notebook stores what a cell shows: a player of this many bytes, or a picture if too few frames would fit.
_CELL_BYTES = 1_000_000
_CELL_PLAYED_BALLS = 2_500
_CELL_PICTURED_BALLS = 100_000


class Simulation(Commands):
    """A scene in motion. Its results do not depend on how the run is cut into calls.

    Args:
        scene: A scene, a file or the name of an example.
        arithmetic: ``"f64"``, ``"decimal"``, ``"decimal:DIGITS"`` or ``"auto"``.
        method: ``"event"``, ``"stepped"`` or ``"lookahead"``.
        dt: The step of the last two.
        digits: What ``"auto"`` must get right. With it, each call that advances starts again from
            time 0, in a precision that is enough for its end.
    """

    #: With "auto": the scene to start again from, and the digits to get right.
    _auto: tuple[Scene, int | None] | None = None
    #: The run as it was after the last command, which a notebook plays from.
    _origin: _core.Run | None = None
    #: The options that a checkpoint was written with.
    _stored: Mapping[str, Any] | None = None

    def __init__(
        self,
        scene: Scene | Path,
        arithmetic: str | None = None,
        method: str | None = None,
        dt: Value | None = None,
        digits: int | None = None,
    ) -> None:
        scene = scene_of(scene, arithmetic=arithmetic, method=method, dt=dt)
        if scene._changed().arithmetic() == "auto":
            self._auto = (scene, digits)
        elif digits is not None:
            raise InputError('digits is for arithmetic="auto": add that, or use "decimal:DIGITS"')
        self._run = _core.Run.start(scene._changed(), plan({"until": 0, "digits": digits}), None)
        if self._run.warning:
            warnings.warn(self._run.warning, stacklevel=2)

    @classmethod
    def _of(cls, run: _core.Run) -> Self:
        simulation = cls.__new__(cls)
        simulation._run = run
        return simulation

    def _drive(
        self,
        options: Mapping[str, object],
        progress: Progress,
        collisions: bool = False,
        samples: bool = False,
    ) -> dict[str, Column]:
        limits = json.loads(plan(options, self._stored))
        if limits.get("max_collisions") is None:
            end = limits.get("until") or self._run.duration
            if end is None:
                raise InputError("how long should it run? Give `until`, or math.inf to go on until all rest")
            if end == "inf":
                options = {**options, "max_collisions": 2**63}
        with showing(progress) as show:
            if self._auto:
                options = {**options, "digits": self._auto[1]}
                self._run, self._origin = _core.Run.start(self._auto[0]._changed(), plan(options), show), None
            self._keep_origin()
            gathered = self._run.drive(plan(options, self._stored), show, collisions, samples)
        return gathered[0] or gathered[1] or {}

    def _keep_origin(self) -> None:
        if self._origin is None and self._run.ball_count <= _PLAYED_BALLS:
            self._origin = copy.copy(self._run)

    def _refuse_auto(self) -> None:
        if self._auto:
            raise InputError(
                '"auto" needs the whole run in advance: choose "f64" or "decimal:DIGITS" for this'
            )

    def _apply(self, order: str) -> None:
        self._refuse_auto()
        self._run.apply(order)
        self._origin = None
        if self._run.warning:
            warnings.warn(self._run.warning, stacklevel=4)

    def run(
        self, until: Value | None = None, *, progress: Progress = None, **options: Unpack[Options]
    ) -> Self:
        """Advance to the time ``until``, or to the scene's ``duration``, and give this simulation.

        Other threads go on meanwhile. Ctrl-C raises ``KeyboardInterrupt`` and leaves the simulation,
        and its files, whole.

        Args:
            until: A time on the scene's clock. With ``math.inf``, it ends when nothing more will happen.
            progress: Whether to show a bar, or a function to call with a stage and a fraction.
            options: Those of ``ohajiki run``, such as ``warm_up=5``, ``measure=["rdf"]``,
                ``trajectory="out.gsd"`` or ``checkpoint="run.ckpt"``.
        """
        self._drive({"until": until, **options}, progress)
        return self

    def collisions(
        self, until: Value | None = None, *, progress: Progress = None, **options: Unpack[Options]
    ) -> Collisions:
        """Advance as :meth:`run` does, and give every collision on the way."""
        columns = self._drive({"until": until, **options}, progress, collisions=True)
        return Collisions._of(columns, self.dimensions)

    def trajectory(
        self, until: Value | None = None, *, progress: Progress = None, **options: Unpack[Options]
    ) -> Trajectory:
        """Advance as :meth:`run` does, and give the balls at each multiple of ``every``.

        By default that is a hundredth of ``until``. No time comes twice, so pieces can be joined.
        """
        end = _text.optional(until) or self._run.duration
        if end and options.get("every") is None and options.get("per_decade") is None:
            if end == "inf":
                raise InputError("how often should it be sampled? Give `every` or `per_decade`")
            options["every"] = "1" if end in ("0", "0.0") else f"({end}) / 100"
        columns = self._drive({"until": until, **options}, progress, samples=True)
        return Trajectory._of(columns, self._run.ball_count, self.dimensions)

    def each_collision(
        self,
        until: Value | None = None,
        *,
        kinds: str | Sequence[str] | None = None,
        balls: int | str | Iterable[int | str] | None = None,
    ) -> Iterator[Collision]:
        """Advance from collision to collision, up to the time ``until``.

        The simulation stands at each one's instant, just after it, so the loop may read it and give commands.
        Collisions that are not asked for go by at nearly the speed of :meth:`run`.

        Args:
            until: A time on the scene's clock.
            kinds: Stop only for these values of :attr:`Collision.kind`, such as ``["side", "wall"]``.
            balls: Stop only where one of these takes part. A name stands for all balls that have it now.
        """
        self._refuse_auto()
        end = _text.optional(until) or self._run.duration or "inf"
        wanted = None if kinds is None else words(kinds), None if balls is None else self._numbers_of(balls)
        self._keep_origin()
        while impact := Collisions._of(self._run.next_impact(end, *wanted), self.dimensions):
            yield from impact

    def _numbers_of(self, balls: int | str | Iterable[int | str]) -> list[int]:
        names = self.names
        listed = [balls] if isinstance(balls, str) or not isinstance(balls, Iterable) else balls
        wanted = {ball if isinstance(ball, str) else operator.index(ball) for ball in listed}
        if unknown := wanted.difference(names, range(len(names))):
            raise InputError(
                f"there is no ball {unknown.pop()!r}: give a name, or a number below {len(names)}"
            )
        return [k for k, name in enumerate(names) if k in wanted or name in wanted]

    def play(
        self,
        speed: Value,
        angle: Value,
        *,
        top: Value = 0,
        side: Value = 0,
        elevation: Value = 0,
        squirt: Value | None = None,
        ball: int | str = 0,
    ) -> Collisions:
        """Strike a ball as :meth:`strike` does, advance until all are at rest, and give what happened."""
        self.strike(speed, angle, top=top, side=side, elevation=elevation, squirt=squirt, ball=ball)
        # A run without an end in time needs one in collisions. This is far above any shot's.
        return self.collisions("inf", max_collisions=self.collision_count + 10_000_000)

    def try_shots(
        self,
        speed: Values,
        angle: Values,
        *,
        top: Values = 0,
        side: Values = 0,
        elevation: Values = 0,
        squirt: Values | None = None,
        ball: int | str = 0,
    ) -> ShotOutcomes:
        """Play many shots, each on a copy of this position and just as :meth:`play` would, on all cores.

        The arguments are those of :meth:`strike`. All but ``ball`` may be arrays, which broadcast.
        Other threads go on meanwhile, and Ctrl-C raises ``KeyboardInterrupt``.
        """
        self._refuse_auto()
        balls = self._run.ball_count
        keys, shape = shot_keys(speed, angle, top, side, elevation, squirt, balls=balls)
        columns = self._run.try_shots(json.dumps({"ball": self._number(ball), **keys}))
        return ShotOutcomes._of(columns, shape, balls)

    def copy(self) -> Self:
        """Give a simulation that goes on from here by itself, just as this one would."""
        twin = self._of(copy.copy(self._run))
        twin._auto, twin._origin = self._auto, self._origin
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, object]:
        return {"_run": self._run, "_auto": self._auto}

    def to_html(self) -> str:
        """Give a page that plays the run since its start or its last command.

        Of a long run, it has as much as can be run again in five seconds.
        """
        return (self._origin or self._run).player(float(self.time))

    def _repr_html_(self) -> str | None:
        if self._run.ball_count > _CELL_PLAYED_BALLS:
            return None
        page, is_cut = (self._origin or self._run).small_player(float(self.time), _CELL_BYTES)
        attributes = 'title="ohajiki" sandbox="allow-scripts" style="width: 100%; height: 520px; border: 0"'
        note = "<p>To keep the notebook small, this starts late. <code>to_html()</code> has it all.</p>"
        return f'<iframe {attributes} srcdoc="{html.escape(page)}"></iframe>{note if is_cut else ""}'

    def _repr_png_(self) -> bytes | None:
        is_pictured = _CELL_PLAYED_BALLS < self._run.ball_count <= _CELL_PICTURED_BALLS
        return self._run.picture() if is_pictured else None

    def __repr__(self) -> str:
        count = self._run.ball_count
        return f"<Simulation of {count} balls in {self.dimensions}D at time {self.time}, {self.arithmetic}>"


def resume(checkpoint: Path) -> Simulation:
    """Open a checkpoint. Its options hold for each :meth:`Simulation.run`, unless they are given again."""
    run, stored = _core.Run.resume(checkpoint)
    simulation = Simulation._of(run)
    simulation._stored = json.loads(stored)
    return simulation


def compress(
    scene: Scene | Path,
    to: Value,
    *,
    rate: Value | None = None,
    measure: str | Sequence[str] | None = None,
    arithmetic: str | None = None,
    progress: Progress = None,
) -> tuple[Scene, dict[str, Any]]:
    """Grow the balls ``to`` a packing, or to ``"jam"``. Give the grown scene and the report of its growth.

    The largest diameter grows at ``rate`` thermal speeds, or at 0.01.
    The report has what ``measure`` names of the grown balls, and the contacts of jammed ones.
    """
    start = Simulation(scene, arithmetic)
    start._refuse_auto()
    if measure:
        start.run(0, measure=measure, progress=False)
    with showing(progress) as show:
        run, report = start._run.compress(_text.number(to), _text.optional(rate), show)
    return Scene.from_text(run.scene_text()), _text.report(report, start._is_exact)
