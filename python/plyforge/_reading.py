"""From a job's JSON to the classes of `results`."""

import dataclasses
import functools
import json
import types
import typing
from typing import Any, TypeVar

T = TypeVar("T")

_hints = functools.cache(typing.get_type_hints)


def read(kind: type[T], text: str) -> T:
    """A value of this type. A field that the JSON leaves out is None."""
    return typing.cast(T, _read(kind, json.loads(text)))


def member(union: tuple[Any, ...], value: Any) -> Any:
    """The type in a union that a value has: a class for a JSON object, and otherwise the first."""
    return next((kind for kind in union if isinstance(value, dict) and dataclasses.is_dataclass(kind)), union[0])


def _read(kind: Any, value: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if origin is types.UnionType:
        return _read(member(arguments, value), value)
    if origin is list:
        return [_read(arguments[0], item) for item in value]
    if origin is tuple:
        return tuple(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _read(hint, value.get(name)) for name, hint in _hints(kind).items()})
    return value
