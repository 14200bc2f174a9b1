"""Python's values as the text that the engine reads, and back, without losing a digit."""

import json
import numbers
import os
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ohajiki._core import InputError

#: A number, or its text. Scenes and times also take an expression, such as ``"1/3"``.
Value: TypeAlias = float | Decimal | str
Vector: TypeAlias = ArrayLike | list[Value] | tuple[Value, ...]
Path: TypeAlias = str | os.PathLike[str]


def number(value: object) -> str:
    """Write a number as the shortest text that identifies it."""
    if isinstance(value, float | np.floating):
        return repr(float(value))
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() else repr(float(value))
    if isinstance(value, str | numbers.Rational) and not isinstance(value, bool):
        return str(value)
    raise TypeError(f"expected a number, not {type(value).__name__}")


def optional(value: object) -> str | None:
    """Write a number, if there is one."""
    return None if value is None else number(value)


def vector(value: object) -> list[str]:
    """Write the components of a vector."""
    components = np.asarray(value, dtype=object)
    if components.ndim != 1:
        raise InputError(
            f"a vector is a list of two or three numbers, but this has the shape {components.shape}"
        )
    return [number(component) for component in components]


def toml(value: object) -> str:
    """Write any value of a scene."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, str | Fraction | os.PathLike):
        text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        # JSON's escapes are all TOML's too, and TOML wants one more.
        return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, np.ndarray):
        return toml(value.tolist())
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(toml, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(pairs(value))}}}"
    return number(value)


def pairs(table: Mapping[str, object]) -> list[str]:
    """Write each ``key = value``. An underscore after a key is dropped, so ``import_`` is ``import``."""
    keys = {key: str(key).removesuffix("_") for key, value in table.items() if value is not None}
    return [
        f"{name if name.isascii() and name.isidentifier() else toml(name)} = {toml(table[key])}"
        for key, name in keys.items()
    ]


def report(text: str, exact: bool) -> Any:
    """Read a report. If it is ``exact``, all of its numbers but the counts are decimals."""
    if not exact:
        return json.loads(text, object_hook=_with_infinite_mass)
    return json.loads(text, parse_float=Decimal, parse_int=Decimal, object_hook=_with_whole_counts)


_COUNTS = {
    "ball_collisions",
    "wall_collisions",
    "bond_events",
    "step_events",
    "approximations",
    "collisions",
    "forward",
    "backward",
    "count",
    "rattlers",
}


def _with_whole_counts(table: dict[str, Any]) -> dict[str, Any]:
    for key, value in table.items():
        # In a sweep's row a key is a path, such as sensors.gate.forward.
        if key.rpartition(".")[2] in _COUNTS and isinstance(value, Decimal):
            table[key] = int(value)
    return _with_infinite_mass(table)


def _with_infinite_mass(table: dict[str, Any]) -> dict[str, Any]:
    if table.get("mass") == "inf":
        table["mass"] = type(table["radius"])("inf")
    return table
