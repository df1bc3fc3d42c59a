"""Small packs, and the command line."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

CHECKOUT = Path(__file__).parents[3]
EMBEDDED_PACK = CHECKOUT / "generators/pack"

# The command that the wheel installed.
COMMAND = Path(sysconfig.get_path("scripts"), "orogen")
# What results are held to: the program that cargo built, if `OROGEN` names it.
ORACLE = os.environ.get("OROGEN", str(COMMAND))


def function_file(name: str) -> str:
    return f"data/t/worldgen/density_function/{name}.json"


def write_files(folder: Path, files: dict[str, Any]) -> Path:
    for path, value in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(json.dumps(value))
    return folder


def mcmeta(**more: object) -> dict[str, Any]:
    return {"pack.mcmeta": {"pack": {"description": "", "min_format": 121, "max_format": 121}, **more}}


def run(*words: object, program: object = ORACLE) -> str:
    """The standard output of a command that must succeed."""
    ran = subprocess.run([str(word) for word in (program, *words)], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def assert_same_bits(got: NDArray[Any], expected: NDArray[Any]) -> None:
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    assert got.tobytes() == expected.tobytes()
