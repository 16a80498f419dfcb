"""Noticing that a function has changed, so that a results file never mixes two players under one name."""

import functools
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range)
# Data that is nested deeper than this is not looked into.
_DEEPEST = 40


def fingerprint(function: object) -> str:
    """A hash of a function's code, and of the data and the functions of its own module that it refers to.

    If it refers to other modules of the user's, a `+` and a hash that takes those in too come after it.
    """
    own, whole = (_hash(function, follows_imports) for follows_imports in (False, True))
    return own if whole == own else f"{own}+{whole}"


def _hash(function: object, follows_imports: bool) -> str:
    digest = hashlib.sha256()
    for part in _Walk(follows_imports).parts(function, 0):
        digest.update(part.encode(errors="backslashreplace") + b"\0")
    return digest.hexdigest()


class _Walk:
    def __init__(self, follows_imports: bool) -> None:
        self._follows_imports = follows_imports
        # That of the first function that is met, inside any wrappers.
        self._module: str | None = None
        # The values are held so that their ids stay theirs.
        self._seen: dict[int, object] = {}

    def parts(self, value: object, depth: int) -> Iterator[str]:
        if isinstance(value, _PLAIN):
            yield repr(value)
            return
        yield type(value).__name__
        if depth < _DEEPEST and id(value) not in self._seen:
            self._seen[id(value)] = value
            for inner in self._contents(value):
                yield from self.parts(inner, depth + 1)

    def _contents(self, value: Any) -> list[Any]:
        if isinstance(value, list | tuple):
            return list(value)
        if isinstance(value, dict):
            return [part for item in value.items() for part in item]
        if isinstance(value, set | frozenset):
            # Their order differs from process to process.
            return sorted(repr(item) for item in value if isinstance(item, (*_PLAIN, tuple)))
        if isinstance(value, CodeType):
            return [value.co_code, *value.co_names, *value.co_consts]
        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, SimpleNamespace):
            return [vars(value)]
        if type(value).__module__ == "plyforge":
            return [value.__getstate__() if type(value).__name__ == "Player" else repr(value)]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if type(value).__module__ == "numpy" and hasattr(value, "tobytes") and not value.dtype.hasobject:
            return [hashlib.sha256(value.tobytes()).hexdigest()]
        if self._module is None and callable(value):
            self._module = getattr(value, "__module__", None)
        module = getattr(value, "__module__", None)
        if module != self._module and not (self._follows_imports and _is_users_module(str(module))):
            return []
        members = dict(getattr(value, "__dict__", {}))
        if isinstance(value, FunctionType):
            return [*_surroundings(value, self._follows_imports), members]
        if isinstance(value, type):
            own = [member for name, member in members.items() if callable(member) or not name.startswith("__")]
            return [*own, *value.__bases__]
        slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
        return [type(value), members, [getattr(value, name, None) for name in slots]]


def _surroundings(function: FunctionType, follows_imports: bool) -> list[Any]:
    found: list[Any] = [function.__code__, function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        try:
            found.append(cell.cell_contents)
        except ValueError:
            continue
    names = list(_names(function.__code__))
    found += [function.__globals__[name] for name in names if name in function.__globals__]
    if not follows_imports:
        return found
    # The loop also meets what it adds, and so follows `package.module.function`.
    followed: set[str] = set()
    for value in found:
        if isinstance(value, ModuleType) and value.__name__ not in followed and _is_users_module(value.__name__):
            followed.add(value.__name__)
            found.extend(vars(value)[name] for name in names if name in vars(value))
    return found


def _is_users_module(name: str) -> bool:
    """Whether the module is neither Python's, nor ours, nor of an installed library."""
    file = getattr(sys.modules.get(name), "__file__", None)
    if file is None:
        # A notebook has no file, and nor has a package without an `__init__.py`.
        return name == "__main__" or hasattr(sys.modules.get(name), "__path__")
    return name.partition(".")[0] != __package__ and not is_installed(file)


@functools.cache
def is_installed(file: str) -> bool:
    """Whether a source file is Python's own, or of an installed library."""
    path = Path(file)
    return path.is_relative_to(sysconfig.get_path("stdlib")) or bool({"site-packages", "dist-packages"} & {*path.parts})


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
