"""What a run gives back, as arrays."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from ohajiki import _core

#: Floats or, in decimal arithmetic, ``decimal.Decimal`` objects.
Numbers: TypeAlias = NDArray[Any]
Column: TypeAlias = bytearray | list[str]

_KINDS = np.array(_core.kinds())


def numbers(column: Column) -> Numbers:
    """Make a flat array of a column of floats or decimals."""
    if isinstance(column, list):
        return np.array([Decimal(text) for text in column], dtype=object)
    return np.frombuffer(column, dtype=np.float64)


def integers(column: Column) -> NDArray[np.int64]:
    """Make a flat array of a column of whole numbers."""
    return numbers(column).view(np.int64)


@dataclass(frozen=True, eq=False)
class Collision:
    """One collision. The fields are those of :class:`Collisions`."""

    time: float | Decimal
    kind: str
    ball: int
    other: int
    point: Numbers
    impulse: float | Decimal
    before: Numbers
    after: Numbers


@dataclass(frozen=True, eq=False)
class Collisions:
    """Collisions in the order of time, one row of each array for each. A slice or a mask picks some.

    Attributes:
        time: When it happened.
        kind: What the ball met: ``"ball"``, a ``"side"`` of the box, a ``"wall"``, a ``"pocket"``,
            a ``"sensor"`` that it crossed, the end of a ``"bond"``, or another ball's ``"step"``.
        ball: The ball's number; of two balls, the lower.
        other: The number of what it met. Sides 0 and 1 are the lower and upper x, and so on.
        point: The point of contact.
        impulse: The momentum that passed along the normal.
        before: The velocities of the ball and of the other just before, in the shape (count, 2, dimensions).
        after: The same just after.
    """

    time: Numbers
    kind: NDArray[np.str_]
    ball: NDArray[np.int64]
    other: NDArray[np.int64]
    point: Numbers
    impulse: Numbers
    before: Numbers
    after: Numbers

    @classmethod
    def _of(cls, columns: Mapping[str, Column], dimensions: int) -> Self:
        return cls(
            time=numbers(columns["time"]),
            kind=_KINDS[integers(columns["kind"])],
            ball=integers(columns["ball"]),
            other=integers(columns["other"]),
            point=numbers(columns["point"]).reshape(-1, dimensions),
            impulse=numbers(columns["impulse"]),
            before=numbers(columns["before"]).reshape(-1, 2, dimensions),
            after=numbers(columns["after"]).reshape(-1, 2, dimensions),
        )

    @property
    def dropped(self) -> list[int]:
        """The balls that dropped, in the order in which they did."""
        return [int(ball) for ball in self.ball[self.kind == "pocket"]]

    def partners(self, ball: int) -> list[int]:
        """Give the numbers of the balls that the ball of this number touched, in order."""
        ball = operator.index(ball)
        met = (self.kind == "ball") & ((self.ball == ball) | (self.other == ball))
        return [int(other) for other in (self.ball + self.other - ball)[met]]

    def __len__(self) -> int:
        return len(self.time)

    @overload
    def __getitem__(self, index: int) -> Collision: ...
    @overload
    def __getitem__(self, index: slice | NDArray[Any]) -> Self: ...
    def __getitem__(self, index: int | slice | NDArray[Any]) -> Collision | Self:
        if isinstance(index, slice | np.ndarray):
            return type(self)(**{name: array[index] for name, array in vars(self).items()})
        k = operator.index(index)
        time, kind, ball, other = self.time.item(k), self.kind.item(k), self.ball.item(k), self.other.item(k)
        return Collision(
            time, kind, ball, other, self.point[k], self.impulse.item(k), self.before[k], self.after[k]
        )

    def __iter__(self) -> Iterator[Collision]:
        return (self[k] for k in range(len(self)))


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Every ball at each of some times.

    Attributes:
        times: The times.
        positions: In the shape (times, balls, dimensions), wrapped into a periodic box.
        velocities: In the same shape.
        images: How many of the box's widths to add to a position, to unwrap it.
        spins: In the shape (times, balls, 3); ``None`` if nothing can spin.
    """

    times: Numbers
    positions: Numbers
    velocities: Numbers
    images: NDArray[np.int64]
    spins: Numbers | None = None

    @classmethod
    def _of(cls, columns: Mapping[str, Column], balls: int, dimensions: int) -> Self:
        times = numbers(columns["times"])
        shape = (len(times), balls, dimensions)
        positions, velocities = (numbers(columns[key]).reshape(shape) for key in ("positions", "velocities"))
        images, spins = integers(columns["images"]).reshape(shape), numbers(columns["spins"])
        return cls(times, positions, velocities, images, spins.reshape(-1, balls, 3) if spins.size else None)
