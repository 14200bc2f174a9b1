import os
import signal
from collections.abc import Iterator

import ohajiki
import pandas as pd
import pytest
from distributed import Client, LocalCluster


@pytest.fixture
def client() -> Iterator[Client]:
    place = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_rows_go_into_pandas_and_a_failed_point_keeps_its_error(gas: ohajiki.Scene) -> None:
    vary = {"gas.packing": [0.1, 0.9, 0.2], "gas.seed": range(2)}
    table = pd.DataFrame(ohajiki.sweep(gas, vary, until=200))
    assert table["gas.packing"].tolist() == [0.1, 0.1, 0.9, 0.9, 0.2, 0.2]
    assert table["error"].str.contains("packing", na=False).tolist() == [
        False,
        False,
        True,
        True,
        False,
        False,
    ]
    good = table[table["error"].isna()]
    packing = good["gas.packing"]
    carnahan_starling = (1 + packing + packing**2 - packing**3) / (1 - packing) ** 3
    assert good["compressibility_factor"].to_numpy() == pytest.approx(carnahan_starling.to_numpy(), rel=0.02)


def test_a_cluster_gives_the_same_rows_though_a_worker_dies(gas: ohajiki.Scene, client: Client) -> None:
    vary = {"gas.packing": [0.2, 0.3, 0.9], "gas.seed": range(6)}
    workers, ended = list(client.run(os.getpid).values()), []

    def end_a_worker(_stage: str, fraction: float) -> None:
        if not ended and fraction > 0.15:
            os.kill(workers[0], signal.SIGKILL)
            ended.append(fraction)

    rows = ohajiki.sweep(gas, vary, until=40, client=client, progress=end_a_worker)
    assert ended[0] < 0.5
    assert workers[0] not in client.run(os.getpid).values()
    assert rows == ohajiki.sweep(gas, vary, until=40)
    assert [row["error"] is None for row in rows] == [True] * 12 + [False] * 6


def test_a_rows_error_names_the_key_and_no_flag() -> None:
    [row] = ohajiki.sweep("cradle", {"restitution": [-1]})
    assert row["error"].startswith("restitution=-1: ")
