"""Fixtures. The tests run against an installed package."""

import os
import signal
from collections.abc import Iterator
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import orogen


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_is_heard() -> None:
    """A shell starts a background job with Ctrl-C ignored, and the job's children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def packs() -> orogen.Packs:
    return orogen.Packs()


@pytest.fixture(scope="session")
def game_packs() -> Path:
    """The folder of the game's packs, which the project does not ship."""
    if "OROGEN_TEST_DATA" not in os.environ:
        pytest.skip("OROGEN_TEST_DATA is not set")
    return Path(os.environ["OROGEN_TEST_DATA"], "packs")


@pytest.fixture(scope="session")
def client() -> Iterator[Client]:
    """A cluster of two processes, each of which is started again if it dies."""
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **ON_LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


# The scheduler serves HTTP even with no dashboard, and by default on every interface.
ON_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}
