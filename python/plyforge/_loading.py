"""From a class of `Rules`, or the file that holds one, to a game."""

import importlib
import inspect
import linecache
import os
import sys
import threading
import zlib
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _native
from ._adapter import Adapter
from ._blame import place_of_definition, place_of_exception, summary
from ._checked import CheckedRules
from ._errors import InputError, RulesError
from ._fingerprint import fingerprint
from ._native import Game
from ._rules import Rules
from ._survey import Survey

_lock = threading.RLock()
# Each file's source and the rules in it, so that a file is run again only when it has changed.
_files: dict[Path, tuple[bytes, Rules]] = {}
# The latest game of each class's name, with what tells whether it has changed since.
_games: dict[str, tuple[tuple[type, str], Game]] = {}


def open_game(source: Any) -> Game:
    """The game of a subclass of `Rules`, an instance of one, or the file that holds one."""
    with _lock:
        rules, file = _rules_of(source)
        identity = _identity(rules, file)
        known, game = _games.get(type(rules).__name__, (None, None))
        if game is None or known != identity:
            game = _native.game_of_rules(Adapter(rules, file))
            # The random games may have filled a cache of the rules', which is no change.
            _games[type(rules).__name__] = (_identity(rules, file), game)
        game._make_current(file)
        return game


def _identity(rules: Rules, file: str | None) -> tuple[type, str]:
    """What changes when the rules do. A file that has changed gives a new class."""
    return type(rules), file or fingerprint(rules)


def opened_games() -> list[Game]:
    """The games that have been opened."""
    return [game for _, game in _games.values()]


def check(rules: Rules | type[Rules] | str | os.PathLike[str], *, games: int = 100, seed: int = 0) -> None:
    """Plays random games, and raises `RulesError` if the rules raise an exception or break a law in one of them."""
    instance = _rules_of(rules)[0]
    Adapter(instance, None)
    survey = Survey(CheckedRules(instance))
    for game in survey.games(seed, games, None, checks_laws=True):
        survey.check_afterwards(game)


def _rules_of(source: Any) -> tuple[Rules, str | None]:
    if isinstance(source, Rules):
        return source, None
    if isinstance(source, type) and issubclass(source, Rules):
        return _instance(source), None
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"a game is a Game, its spec as a str, or a subclass of plyforge.Rules, not {source!r}")
    path = Path(source).resolve()
    try:
        code = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(source)!r}: {error.strerror}") from None
    if path not in _files or _files[path][0] != code:
        _files[path] = (code, _instance(_only_class(_run(path, code), path.name)))
    return _files[path][1], str(path)


def _run(path: Path, code: bytes) -> ModuleType:
    """Runs a file as a module, which may import the modules beside it."""
    module = ModuleType(f"plyforge_rules_{zlib.crc32(os.fsencode(path)):08x}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    importlib.invalidate_caches()
    linecache.checkcache(str(path))
    try:
        exec(compile(code, path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    except (Exception, SystemExit) as exception:
        raise RulesError(f"{place_of_exception(exception) or path.name}: {summary(exception)}") from exception
    return module


def _only_class(module: ModuleType, file: str) -> type[Rules]:
    """The file's own class of rules, or else the one that it imports. A class that another extends is passed over."""
    found = {it for it in vars(module).values() if isinstance(it, type) and issubclass(it, Rules) and it is not Rules}
    found = {it for it in found if it.__module__ == module.__name__} or found
    last = [it for it in found if not any(other is not it and issubclass(other, it) for other in found)]
    if len(last) == 1:
        return last[0]
    if not last:
        raise InputError(f"{file} has no subclass of plyforge.Rules")
    raise InputError(f"{file} has to hold one game, but it has {' and '.join(sorted(it.__name__ for it in last))}")


def _instance(kind: type[Rules]) -> Rules:
    if inspect.isabstract(kind):
        raise RulesError(f"{kind.__name__} has to define {' and '.join(sorted(kind.__abstractmethods__))}")
    try:
        return kind()
    except Exception as exception:
        place = place_of_exception(exception) or place_of_definition(kind.__init__)
        raise RulesError(f"{place}: {summary(exception)}") from exception
