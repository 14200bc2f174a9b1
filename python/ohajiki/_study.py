"""Many runs of one scene: sweeps and comparisons."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from ohajiki import _core, _text
from ohajiki._options import Options, Progress, count, plan, showing, words
from ohajiki._scene import Scene, scene_of
from ohajiki._text import Path, Value

if TYPE_CHECKING:
    from distributed import Client

Axes = list[tuple[str, list[str]]]


def sweep(
    scene: Scene | Path,
    vary: Mapping[str, Iterable[object]],
    until: Value | None = None,
    client: "Client | None" = None,
    *,
    jobs: int | None = None,
    arithmetic: str | None = None,
    method: str | None = None,
    dt: Value | None = None,
    progress: Progress = None,
    **options: Unpack[Options],
) -> list[dict[str, Any]]:
    """Run ``scene`` for every combination of some values, and give rows for ``pandas.DataFrame``.

    A row has the varied values, the single numbers of the report, and ``error``, which is ``None``
    unless that point failed. The last key varies fastest. The rows are the same wherever they are made.

    Args:
        scene: A scene, a file or the name of an example.
        vary: The values of each key, such as ``{"gas.packing": [0.1, 0.2], "gas.seed": range(8)}``.
        until: When each run ends.
        client: A Dask cluster to run on. Its workers need this package, and any file that the scene imports.
        jobs: Without a cluster, the count of threads; by default one for each core.
        arithmetic: As for :class:`Simulation`; so are ``method`` and ``dt``.
        progress: As for :meth:`Simulation.run`; so are the ``options``. Each file gets its point's number.
    """
    scene = scene_of(scene, arithmetic=arithmetic, method=method, dt=dt)
    if any(isinstance(values, str) for values in vary.values()):
        raise TypeError("each key of a sweep needs a list of values, not one string")
    grid = {key: list(values) for key, values in vary.items()}
    axes = [(key, [_text.toml(value) for value in values]) for key, values in grid.items()]
    job = (scene, plan({"until": until, **options}), axes)
    points = _prepare(job)
    with showing(progress) as show:
        if client is None:
            rows = points.run(None if jobs is None else count(jobs), show)
        else:
            points.check_outputs()
            rows = _on_cluster(client, job, len(points), show)
    return [_row(text, point, grid) for point, text in enumerate(rows)]


def _prepare(job: tuple[Scene, str, Axes]) -> _core.Sweep:
    scene, options, axes = job
    return _core.Sweep(scene._changed(), options, axes)


def _point(point: int, job: tuple[Scene, str, Axes]) -> str:
    return _prepare(job).point(point)


def _on_cluster(
    client: Any, job: tuple[Scene, str, Axes], points: int, show: Callable[[str, float], object] | None
) -> list[str]:
    from distributed import as_completed

    # The job is a task and not scattered data, so that the cluster can make it again if its worker dies.
    shared = client.submit(tuple, job, pure=False)
    futures = client.map(_point, range(points), job=shared, pure=False)
    try:
        # Without a loop it would look for the default client, which may be another or none.
        for done, _ in enumerate(as_completed(futures, loop=client.loop), 1):  # type: ignore[no-untyped-call]
            if show:
                show(f"{points} points", done / points)
        return [_outcome(future) for future in futures]
    finally:
        client.cancel([*futures, shared])


def _outcome(future: Any) -> str:
    """Give a point's row, even if the point has killed every worker that tried it."""
    error = future.exception()
    return (
        str(future.result()) if error is None else json.dumps({"error": f"{type(error).__name__}: {error}"})
    )


def _row(text: str, point: int, grid: Mapping[str, Sequence[object]]) -> dict[str, Any]:
    """Read a row, and put in it the varied values as they were given."""
    varied = {}
    for key, values in reversed(list(grid.items())):
        point, place = divmod(point, len(values))
        varied[key] = values[place]
    row = _text.report(text, json.loads(text).get("arithmetic", "f64") != "f64")
    rest = {key: value for key, value in row.items() if key not in grid}
    return {**{key: varied[key] for key in grid}, **rest, "error": row.get("error")}


def compare(
    scene: Scene | Path,
    *,
    methods: str | Sequence[str] | None = None,
    arithmetics: str | Sequence[str] | None = None,
    until: Value | None = None,
    dt: Value | None = None,
    tolerance: Value | None = None,
    digits: int | None = None,
    progress: Progress = None,
) -> list[dict[str, Any]]:
    """Run each method in each arithmetic beside the true run, and give the rows of ``ohajiki compare``.

    A row has ``method``, ``arithmetic``, ``agrees``, ``departs_at`` and ``energy_drift``.
    """
    choices = (
        None if methods is None else words(methods),
        None if arithmetics is None else words(arithmetics),
    )
    limits = (_text.optional(until), _text.optional(tolerance), None if digits is None else count(digits))
    with showing(progress) as show:
        findings = _core.compare(scene_of(scene, dt=dt)._changed(), choices, limits, show)
    rows: list[dict[str, Any]] = json.loads(findings)["runs"]
    return rows
