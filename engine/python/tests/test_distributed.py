"""A search finds what a plain loop finds, wherever it runs."""

import itertools
import os
import shutil
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from distributed import Client

import orogen
from orogen.distributed import Progress, heights, search
from support import EMBEDDED_PACK, assert_same_bits

SEEDS = range(-150, 150)


def high_ground() -> Callable[[orogen.World], bool]:
    """A local function is sent to workers whole. They cannot import this module."""
    return lambda world: bool(world.heights(min=(0, 0), size=(2, 2), step=64).max() > 80)


@pytest.fixture(scope="module")
def expected(packs: orogen.Packs) -> list[int]:
    found = [seed for seed in SEEDS if high_ground()(packs.world(seed))]
    assert 10 < len(found) < len(SEEDS) - 10
    return found


@pytest.fixture(params=["threads", "cluster"])
def anywhere(request: pytest.FixtureRequest) -> Client | None:
    return request.getfixturevalue("client") if request.param == "cluster" else None


def test_it_finds_the_seeds_of_a_plain_loop(
    packs: orogen.Packs, expected: list[int], anywhere: Client | None
) -> None:
    assert search(packs, high_ground(), SEEDS, anywhere) == expected
    assert search(packs, high_ground(), list(SEEDS)[::-1], anywhere) == expected[::-1]
    assert search(packs, high_ground(), [], anywhere) == []


def test_it_stops_at_the_first_few(packs: orogen.Packs, expected: list[int], anywhere: Client | None) -> None:
    for endless in (itertools.count(SEEDS.start), range(SEEDS.start, 2**63)):
        assert search(packs, high_ground(), endless, anywhere, first=7) == expected[:7]
    assert search(packs, high_ground(), SEEDS, anywhere, first=0) == []


def test_it_raises_only_the_errors_that_a_plain_loop_would_meet(
    packs: orogen.Packs, anywhere: Client | None
) -> None:
    def fails_at_100(world: orogen.World) -> bool:
        if world.seed == 100:
            world.function("t:absent")
        return world.seed % 33 == 0

    assert search(packs, fails_at_100, range(1000), anywhere, first=4) == [0, 33, 66, 99]
    with pytest.raises(orogen.PackError, match="while trying the seed 100") as raised:
        search(packs, fails_at_100, range(1000), anywhere, first=5)
    assert raised.value.diagnostics[0].code == "unknown-id"


def test_it_shows_progress(packs: orogen.Packs, capsys: pytest.CaptureFixture[str]) -> None:
    search(packs, lambda world: world.seed < 3, range(50))
    shown = capsys.readouterr()
    assert (shown.out, "50/50" in shown.err, "3 found" in shown.err) == ("", True, True)

    reports: list[Progress] = []
    search(packs, lambda world: world.seed < 3, range(50), progress=reports.append)
    assert (reports[0].tried, reports[-1]) == (1, Progress(50, 50, [0, 1, 2]))
    assert capsys.readouterr().err == ""


def test_seeds_may_be_text_but_must_fit(packs: orogen.Packs) -> None:
    assert search(packs, lambda _: True, ["hello", "-5"]) == [99162322, -5]
    with pytest.raises(orogen.RequestError, match="seed"):
        search(packs, lambda _: True, range(2**64))


def test_both_workers_work_and_neither_needs_the_files(
    client: Client, expected: list[int], tmp_path: Path
) -> None:
    folder = shutil.copytree(EMBEDDED_PACK, tmp_path / "pack")
    packs = orogen.Packs(folder)
    passes = high_ground()

    def signs_in(world: orogen.World) -> bool:
        shutil.rmtree(folder, ignore_errors=True)
        (tmp_path / f"worker-{os.getpid()}").touch()
        return passes(world)

    assert search(packs, signs_in, SEEDS, client) == expected
    assert len(list(tmp_path.glob("worker-*"))) == 2


def test_it_survives_a_killed_worker(
    packs: orogen.Packs, client: Client, expected: list[int], tmp_path: Path
) -> None:
    passes = high_ground()
    victim = tmp_path / "victim"

    def dies_once(world: orogen.World) -> bool:
        if world.seed == expected[len(expected) // 2] and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return passes(world)

    assert search(packs, dies_once, SEEDS, client) == expected
    client.wait_for_workers(2)
    assert int(victim.read_text()) not in client.run(os.getpid).values()


@pytest.mark.parametrize("kind", ["density", "world-surface"])
def test_a_lazy_height_map_has_the_same_heights(
    packs: orogen.Packs, anywhere: Client | None, kind: Any
) -> None:
    world = packs.world(4)
    lazy = heights(world, min=(-90, 11), size=(50, 21), step=3, kind=kind, chunks=16)
    assert lazy.numblocks == (2, 4)
    assert_same_bits(lazy.compute(scheduler=anywhere), world.heights((-90, 11), (50, 21), 3, kind=kind))
    assert lazy.name != heights(world.with_seed(5), (-90, 11), (50, 21), 3, kind=kind, chunks=16).name


def test_a_lazy_height_map_may_be_far_larger_than_memory(packs: orogen.Packs) -> None:
    world = packs.world(4)
    lazy = heights(world, min=(-500_000, -500_000), size=(1_000_000, 1_000_000), chunks=128)
    assert (lazy.shape, lazy.dtype) == ((1_000_000, 1_000_000), "int32")
    assert_same_bits(lazy[500_000:500_003, 700_000:700_005].compute(), world.heights((200_000, 0), (5, 3)))
    with pytest.raises(orogen.RequestError, match="32-bit"):
        heights(world, (0, 0), (2**30, 1), 4)
