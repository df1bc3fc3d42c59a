"""Errors, pickles, threads and signals."""

import json
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import orogen
from support import EMBEDDED_PACK, assert_same_bits, function_file, mcmeta, write_files


def test_an_error_carries_its_diagnostics() -> None:
    packs = orogen.Packs({function_file("f"): '{"type": "abs",\n "input": {"type": "sqeeze", "input": 1}}'})
    with pytest.raises(orogen.PackError, match="sqeeze") as raised:
        packs.function("t:f")
    [found] = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (found.severity, found.code, found.pack) == ("error", "unknown-type", "pack 1")
    assert (found.file, found.line) == (function_file("f"), 2)
    assert "squeeze" in found.help
    assert str(found) in str(raised.value)
    assert found.code in [diagnostic.code for diagnostic in packs.check()]


def test_a_warning_points_at_the_caller(tmp_path: Path) -> None:
    write_files(tmp_path, {function_file("f"): 1})
    with pytest.warns(orogen.PackWarning, match="mcmeta") as caught:
        orogen.Packs(tmp_path)
    assert caught[0].filename == __file__


def test_a_limit_is_named_and_outlives_a_pickle() -> None:
    world = pickle.loads(pickle.dumps(orogen.Packs(limits={"volume_size": 99}).world()))
    with pytest.raises(orogen.LimitError) as raised:
        world.biomes((0, 0), (10, 10))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.limit, error.value) == ("volume_size", 99)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda world: world.heights((0, 0), (0, 4)), ValueError, "`size` must be from 1"),
        (lambda world: world.heights((0, 0, 0), (4, 4)), ValueError, r"`min` must be \(x, z\)"),
        (lambda world: world.heights((0.5, 0), (4, 4)), TypeError, "`min` takes whole numbers"),
        (lambda world: world.heights((0, 0), 4), TypeError, "`size`"),
        (lambda world: world.heights((2**31 - 2, 0), (4, 4)), ValueError, "32-bit"),
        (lambda world: world.heights((0, 0), (10**6, 10**6)), orogen.Error, "limit"),
        (lambda world: world.heights((0, 0), (1, 1), kind="top"), ValueError, "'ocean-floor'"),
        (lambda world: world.biomes((0, 0), (2**32 - 1, 2**32 - 1)), orogen.LimitError, "volume_size"),
        (lambda world: world.blocks((2**30, 0)), ValueError, "chunk"),
        (lambda world: world.function().sample([[1, 2]]), ValueError, "last axis"),
        (lambda world: world.function().sample([0.5, 0, 0]), TypeError, "whole numbers"),
        (lambda world: world.function().sample([2**31, 0, 0]), ValueError, "32-bit"),
        (lambda world: world.render("map", radius=2), ValueError, "only view iso takes radius"),
        (lambda world: world.with_seed(2**63), ValueError, "`seed`"),
        (lambda world: world.packs.world(dimension="nowhere"), orogen.PackError, "nowhere"),
        (lambda world: orogen.Packs("absent.zip"), orogen.PackError, "absent.zip"),
        (lambda world: orogen.Packs(limits={"nodes": 1}), ValueError, "node_count"),
    ],
)
def test_a_bad_request_says_what_is_wrong(
    packs: orogen.Packs, call: Callable[[orogen.World], object], error: type[Exception], text: str
) -> None:
    with pytest.raises(error, match=text):
        call(packs.world())


def test_numpy_values_and_any_layout_serve_as_arguments(packs: orogen.Packs) -> None:
    world = packs.world(np.int64(5))
    assert_same_bits(world.heights(np.array([3, 4]), [2, 2], np.uint8(9)), world.heights((3, 4), (2, 2), 9))
    distance = world.function({"type": "distance_to_point", "point": [0, 0, 0], "metric": "manhattan"})
    blocks = np.arange(24, dtype=np.int16).reshape(3, 2, 4).T
    assert distance.sample(blocks).tolist() == blocks.sum(axis=-1).tolist()
    assert distance.sample((1, 2, 3)) == 6
    assert distance.sample(np.empty((0, 3))).shape == (0,)


def test_arrays_keep_the_memory_that_they_were_computed_in(packs: orogen.Packs) -> None:
    world = packs.world()
    for array in (
        world.heights((0, 0), (3, 2)),
        world.biomes((0, 0), (3, 2)).indices,
        world.render(size=(4, 4)),
    ):
        assert array.flags.writeable
        assert array.flags.c_contiguous
        assert array.base is not None
        assert not array.base.flags.owndata


def test_a_pickle_needs_no_files_and_keeps_overlays_and_harmless_faults(tmp_path: Path) -> None:
    base = shutil.copytree(EMBEDDED_PACK, tmp_path / "base")
    files = {function_file("f"): 1, f"extra/{function_file('f')}": 2, function_file("large"): " " * 99_999}
    top = write_files(tmp_path / "top", mcmeta() | files)
    packs = orogen.Packs([base, top], overlays=["extra"], limits={"file_size": 99_000})
    world = packs.world(seed=9)
    expected = world.blocks((1, 2), "terrain")
    pickled = pickle.dumps((world, world.function("t:f")))
    shutil.rmtree(base)
    shutil.rmtree(top)

    copy, function = pickle.loads(pickled)
    assert function.sample((0, 0, 0)) == 2
    assert copy.blocks((1, 2), "terrain").states == expected.states
    assert_same_bits(copy.blocks((1, 2), "terrain").indices, expected.indices)
    with pytest.raises(orogen.PackError, match="file_size"):
        copy.function("t:large")
    assert pickle.loads(pickled)[0].packs is copy.packs


@pytest.mark.filterwarnings("ignore::orogen.PackWarning")
@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["vanilla-26.3"], {}),
        (["vanilla-1.21.11", "tectonic-3-fork"], {"game": "1.21.5", "overlays": ["overlay.datapack"]}),
    ],
)
def test_the_games_packs_outlive_a_pickle(
    game_packs: Path, names: list[str], options: dict[str, Any]
) -> None:
    world = orogen.Packs([game_packs / name for name in names], **options).world(3)
    copy = pickle.loads(pickle.dumps(world))
    assert copy.packs.game == world.packs.game
    assert_same_bits(copy.blocks((5, 5), "terrain").indices, world.blocks((5, 5), "terrain").indices)


def test_a_zip_may_be_in_memory(tmp_path: Path) -> None:
    folder = write_files(tmp_path / "pack", mcmeta() | {function_file("f"): 4})
    archive = Path(shutil.make_archive("pack", "zip", folder)).read_bytes()
    assert orogen.Packs([archive]).function("t:f").sample((0, 0, 0)) == 4


def test_a_loose_file_is_read_again(packs: orogen.Packs) -> None:
    for value in (1, 2):
        Path("f.json").write_text(json.dumps(value))
        assert packs.world().function(Path("f.json")).sample((0, 0, 0)) == value


def strip(world: orogen.World, z: int = 0) -> list[list[int]]:
    """It is wider than one job."""
    heights: list[list[int]] = world.heights((0, z), (70, 2), 4).tolist()
    return heights


def test_threads_may_share_a_world(packs: orogen.Packs) -> None:
    world = packs.world(1)

    def read(z: int) -> object:
        return strip(world, z), world.biome((0, 64, z)), world.blocks((0, z)).indices.tobytes()

    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(read, range(0, 4000, 250)))
    orogen.set_threads(1)
    try:
        assert together == [read(z) for z in range(0, 4000, 250)]
    finally:
        orogen.set_threads(None)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_forked_process_starts_threads_of_its_own(packs: orogen.Packs) -> None:
    expected = strip(packs.world(1))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(strip, (packs.world(1),)).get(120) == expected


@pytest.mark.parametrize(
    "hours_of_work",
    [
        lambda world: world.heights((0, 0), (16_000, 16_000), 1001, kind="world-surface"),
        lambda world: world.render("surface", size=(4000, 4000), scale=16),
    ],
)
def test_other_threads_run_and_ctrl_c_stops_the_work(
    packs: orogen.Packs, hours_of_work: Callable[[orogen.World], object]
) -> None:
    world = packs.world()
    expected = strip(world)
    # The timer's thread can send the signal only if the work has released the interpreter's lock.
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        hours_of_work(world)
    # This would wait behind the work if that went on.
    assert strip(world) == expected


def test_the_command_starts_without_numpy() -> None:
    subprocess.run(
        [sys.executable, "-c", "import orogen, sys; assert 'numpy' not in sys.modules"], check=True
    )
