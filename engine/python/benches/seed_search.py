"""Times the search for "mushroom fields within 256 blocks of the origin", on a 16-block grid and one core.

Run it from the checkout, with a release build of the package installed:

    python engine/python/benches/seed_search.py 26.3.jar

The cost is also given in the unit of docs/performance.md, which is timed between the rounds.
"""

import argparse
import shlex
import subprocess
import time
from collections.abc import Callable

import orogen
from orogen.distributed import search

CALIBRATION = "cargo run --quiet --release -p orogen-benches -- --unit"


def has_mushroom_fields(world: orogen.World) -> bool:
    indices, palette = world.biomes(min=(-256, -256), size=(33, 33), step=16, y=64)
    return palette.index("minecraft:mushroom_fields") in indices


def nanoseconds(work: Callable[[range], list[int]], seeds: range) -> float:
    """The processor time that a seed takes, on all threads together."""
    start = time.process_time_ns()
    work(seeds)
    return (time.process_time_ns() - start) / len(seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("packs", nargs="+", help="the game's jar, and any packs above it")
    parser.add_argument("--seeds", type=int, default=2000, help="how many a round tries")
    parser.add_argument("--rounds", type=int, default=5, help="how many rounds to take the best of")
    parser.add_argument(
        "--calibration", default=CALIBRATION, help="a command that prints a unit's nanoseconds"
    )
    options = parser.parse_args()

    packs = orogen.Packs(options.packs)
    jobs: dict[str, Callable[[range], list[int]]] = {
        "a plain loop": lambda seeds: [seed for seed in seeds if has_mushroom_fields(packs.world(seed))],
        "search": lambda seeds: search(packs, has_mushroom_fields, seeds, progress=False),
    }
    # This loads and compiles.
    has_mushroom_fields(packs.world())

    units = []
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(options.rounds):
        units.append(float(subprocess.check_output(shlex.split(options.calibration))))
        for name, work in jobs.items():
            times[name].append(nanoseconds(work, range(options.seeds)))

    unit = min(units)
    print(f"{packs.game}; a unit is {unit:.1f} ns")
    for name, rounds in times.items():
        best = min(rounds)
        print(f"{name}: {best / unit:,.0f} units a seed, {1e9 / best:,.0f} seeds a second on one core")


if __name__ == "__main__":
    main()
