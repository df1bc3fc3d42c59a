"""The package gives the command line's results, to the bit, and installs that command."""

import json
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

import orogen
from support import COMMAND, ORACLE, assert_same_bits, run

SEED = -7_000_000_000

# The packs and the dimension of each world.
WORLDS = {
    "embedded": ([], "orogen:overworld"),
    "26.3": (["vanilla-26.3"], "minecraft:overworld"),
    "old nether": (["vanilla-1.21.11"], "minecraft:the_nether"),
}


@dataclass
class Pair:
    """A world, and the options that choose it."""

    world: orogen.World
    options: list[object]

    def run(self, line: str) -> str:
        return run(*line.split(), *self.options)

    def assert_array(self, got: Any, line: str) -> Any:
        """Returns the JSON that the command printed, if any."""
        printed = self.run(f"{line} --out a.npy")
        assert_same_bits(got, np.load("a.npy"))
        return json.loads(printed or "null")


@pytest.fixture(scope="module", params=WORLDS)
def pair(request: pytest.FixtureRequest) -> Pair:
    names, dimension = WORLDS[request.param]
    paths = [request.getfixturevalue("game_packs") / name for name in names]
    options: list[object] = ["--seed", SEED, "--dimension", dimension, *(f"--pack={path}" for path in paths)]
    return Pair(orogen.Packs(paths).world(SEED, dimension), options)


@pytest.mark.parametrize("kind", ["density", "ocean-floor", "world-surface"])
@pytest.mark.parametrize(("width", "length"), [(5, 3), (70, 9)])
def test_heights(pair: Pair, kind: Any, width: int, length: int) -> None:
    heights = pair.world.heights(min=(-101, 37), size=(width, length), step=3, kind=kind)
    pair.assert_array(heights, f"heights --min -101,37 --size {width},{length} --step 3 --kind {kind}")


@pytest.mark.parametrize(("width", "length"), [(5, 3), (200, 150)])
def test_a_map_of_biomes(pair: Pair, width: int, length: int) -> None:
    indices, palette = pair.world.biomes(min=(-999, 37), size=(width, length), step=24, y=-9)
    legend = pair.assert_array(indices, f"biomes --min -999,37 --size {width},{length} --step 24 --y -9")
    assert palette == legend["palette"] == pair.world.biome_ids


def test_the_biomes_of_chunks_and_blocks(pair: Pair) -> None:
    legend = pair.assert_array(pair.world.chunk_biomes((-3, 4)).indices, "biomes --chunk -3,4")
    assert (pair.world.min_y, pair.world.height) == (legend["min_y"], legend["height"])
    blocks = [(x, 40, 3 * x) for x in range(-2000, 2000, 401)]
    printed = pair.run("biomes " + " ".join(f"{x},{y},{z}" for x, y, z in blocks))
    assert [pair.world.biome(block) for block in blocks] == printed.split()


@pytest.mark.parametrize(
    ("stage", "veins"), [("noise", True), ("noise", None), ("surface", None), ("terrain", None)]
)
def test_blocks(pair: Pair, stage: Any, veins: bool | None) -> None:
    blocks = pair.world.blocks((-3, 4), stage, ore_veins=veins)
    option = "--ore-veins true" if veins else ""
    legend = pair.assert_array(blocks.indices, f"blocks --chunk -3,4 --stage {stage} {option}")
    assert (blocks.palette, blocks.states, blocks.min_y) == (
        legend["palette"],
        legend["states"],
        legend["min_y"],
    )


def test_spawn(pair: Pair) -> None:
    assert json.loads(json.dumps(pair.world.spawn()._asdict())) == json.loads(pair.run("spawn --json"))


def test_functions(pair: Pair) -> None:
    density = pair.world.function()
    pair.assert_array(density.fill_chunk((-3, 4)), "fill --chunk -3,4")
    pair.assert_array(
        density.fill((1, -9, 2), (3, 7, 5), (4, 8, 2)), "fill --min 1,-9,2 --size 3,7,5 --step 4,8,2"
    )
    for count in (3, 5000):
        blocks = np.random.default_rng(count).integers(-200, 200, (count, 3))
        np.savetxt("points.csv", blocks, fmt="%d", delimiter=",")
        pair.assert_array(density.sample(blocks), "sample --points points.csv")


@pytest.mark.parametrize(
    ("view", "more"),
    [
        ("map", {"scale": 8}),
        ("surface", {}),
        ("biomes", {"y": 20, "scale": 64}),
        ("section", {}),
        ("iso", {"radius": 0}),
        ("field", {"function": "noise_router.temperature", "scale": 32}),
    ],
)
def test_pictures(pair: Pair, view: Any, more: dict[str, Any]) -> None:
    pixels = pair.world.render(view, center=(100, -50), size=(48, 20), out="ours.png", **more)
    options = " ".join(f"--{name} {value}" for name, value in more.items())
    pair.run(f"render --view {view} --center 100,-50 --size 48,20 --out theirs.png {options}")
    assert_same_bits(pixels, np.asarray(Image.open("theirs.png").convert("RGBA")))
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes()


def test_ids(packs: orogen.Packs) -> None:
    kind: Any
    for kind in ("dimensions", "presets", "settings", "functions", "noises", "biomes"):
        assert packs.ids(kind) == run("list", kind).split()


def test_text_is_the_same_seed(packs: orogen.Packs) -> None:
    heights = packs.world("hello").heights((0, 0), (4, 1), 100)
    printed = run("heights", "--min", "0,0", "--size", "4,1", "--step", 100, "--seed", "hello")
    assert heights[0].tolist() == [int(height) for height in printed.split()]


@pytest.mark.parametrize(
    ("line", "status"),
    [("--version", 0), ("sample -17,65,-17 --bits", 0), ("sample 0,0,0 --pack absent", 1), ("sample", 2)],
)
def test_the_installed_command(line: str, status: int) -> None:
    ours, theirs = (subprocess.run([path, *line.split()], capture_output=True) for path in (COMMAND, ORACLE))
    assert (ours.returncode, ours.stdout, ours.stderr) == (status, theirs.stdout, theirs.stderr)


def test_ctrl_c_ends_the_installed_command() -> None:
    with subprocess.Popen([COMMAND, "view", "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE) as viewer:
        try:
            assert viewer.stdout is not None
            assert any(b"http://127.0.0.1:" in line for line in viewer.stdout)
            viewer.send_signal(signal.SIGINT)
            assert viewer.wait(60) in (0, -signal.SIGINT)
        finally:
            viewer.kill()
