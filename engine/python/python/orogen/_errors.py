"""Errors and warnings. The native module makes them by these names."""

import json
import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from types import FrameType
from typing import Literal

# A diagnostic as the native module gives it: its JSON, and its text.
Report = tuple[str, str]


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning about a pack, with the fields that `orogen check --json` prints.

    `str` shows it with an excerpt of the file and the likely fix.
    """

    severity: Literal["error", "warning"]
    code: str
    message: str
    pack: str | None
    file: str | None
    line: int | None
    column: int | None
    path: str | None
    help: str | None
    text: str

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """The base of this package's errors."""

    def __str__(self) -> str:
        # The other arguments are kept in `args` so that the error can be pickled.
        return str(self.args[0]) if self.args else ""


class PackError(Error):
    """The packs cannot be opened, or a file that is needed is wrong. `diagnostics` has the errors first."""

    def __init__(self, message: str, diagnostics: list[Diagnostic]) -> None:
        super().__init__(message, diagnostics)
        self.diagnostics = diagnostics


class LimitError(Error):
    """A query went past the limit named `limit`, which is `value`. `Packs(limits=...)` changes it."""

    def __init__(self, message: str, limit: str, value: int) -> None:
        super().__init__(message, limit, value)
        self.limit = limit
        self.value = value


class RequestError(Error, ValueError):
    """An argument makes no sense."""


class InternalError(Error):
    """A bug in Orogen."""


class PackWarning(UserWarning):
    """Something is odd about a file that was loaded."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def diagnostics(reports: Iterable[Report]) -> list[Diagnostic]:
    found = []
    for encoded, text in reports:
        fields = json.loads(encoded) | {"text": text.rstrip()}
        found.append(Diagnostic(**{name: fields[name] for name in Diagnostic.__annotations__}))
    return found


def pack_error(message: str, reports: Iterable[Report]) -> PackError:
    return PackError(message, diagnostics(reports))


def warn_of_pack(reports: Iterable[Report]) -> None:
    for diagnostic in diagnostics(reports):
        warnings.warn(PackWarning(diagnostic), stacklevel=_level_of_user())


def warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=_level_of_user())


def _level_of_user() -> int:
    """The `stacklevel` at which the caller finds the nearest code outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    return level
