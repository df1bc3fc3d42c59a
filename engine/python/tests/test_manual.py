"""The Python in the manual runs. A page's blocks are one script, and a `pycon` block's output is compared."""

import doctest
import re
import shutil
from pathlib import Path
from typing import Any

import pytest
from distributed import Client

import orogen
from support import CHECKOUT, function_file, mcmeta, write_files

BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")] if BLOCK.search(page.read_text())
]


def test_the_pages_are_found() -> None:
    assert {"README.md", "python.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(
    page: Path, request: pytest.FixtureRequest, client: Client, monkeypatch: pytest.MonkeyPatch
) -> None:
    # A page names a cluster of the reader's, for which the tests' own stands in.
    monkeypatch.setattr("dask.distributed.Client", lambda _address: client)
    shutil.make_archive("my-pack", "zip", write_files(Path("my-pack"), mcmeta() | {function_file("f"): 1}))
    names: dict[str, Any] = {}
    for language, code in BLOCK.findall(page.read_text()):
        if "26.3.jar" in code and not Path("26.3.jar").exists():
            Path("26.3.jar").symlink_to(request.getfixturevalue("game_packs") / "vanilla-26.3")
        if language == "python":
            exec(compile(code, page, "exec"), names)
            continue
        session = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
        assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
        names = session.globs


def test_the_packages_own_example() -> None:
    failed, attempted = doctest.testmod(orogen)
    assert (failed, attempted > 0) == (0, True)
