"""Checks of arguments, with errors that name them."""

import operator
import secrets
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias, get_args

from . import _native
from ._errors import RequestError

Integers: TypeAlias = Iterable[SupportsIndex]
Seed: TypeAlias = SupportsIndex | str

COORDINATES = range(-(2**31), 2**31)
COUNTS = range(1, 2**32)
SEEDS = range(-(2**63), 2**63)


def integer(name: str, value: SupportsIndex, allowed: range = COORDINATES) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` takes whole numbers, not {value!r}") from None
    if number not in allowed:
        raise RequestError(f"`{name}` must be from {allowed[0]} to {allowed[-1]}, not {number}")
    return number


def integers(name: str, values: Integers, axes: str, allowed: range = COORDINATES) -> list[int]:
    """One number for each letter of `axes`."""
    is_iterable = isinstance(values, Iterable)
    numbers = [integer(name, value, allowed) for value in values] if is_iterable else []
    if len(numbers) != len(axes):
        kind = RequestError if is_iterable else TypeError
        raise kind(f"`{name}` must be ({', '.join(axes)}), not {values!r}")
    return numbers


def choice(name: str, value: str, literal: Any) -> None:
    """Fail unless `value` is one of the strings of the `Literal` type."""
    if value not in get_args(literal):
        choices = ", ".join(map(repr, get_args(literal)))
        raise RequestError(f"`{name}` must be one of {choices}, not {value!r}")


def seed_of(seed: Seed) -> int:
    """Text is read as the game reads it, so blank text is a random seed."""
    if not isinstance(seed, str):
        return integer("seed", seed, SEEDS)
    parsed = _native.parse_seed(seed)
    return SEEDS.start + secrets.randbits(64) if parsed is None else parsed
