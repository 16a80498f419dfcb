"""Matches, tournaments, tuning and ratings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._arguments import GameLike, Path, Time, duration, game_of, several, states_of
from ._errors import InputError
from ._native import Game, State
from ._players import PlayerLike, PlayerSpecs
from ._reading import read
from ._session import Session
from .results import Ratings, Standings, Tuning

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Conditions(TypedDict, total=False):
    """The options of every command that plays games, with `openings` also as a list and adjudication as numbers."""

    games: int | None
    openings: Path | Iterable[State | str] | None
    encoding: str | None
    random_plies: int | None
    time: Time | None
    clock: str | float | None
    adjudicate_win: str | Sequence[float] | None
    adjudicate_draw: str | Sequence[float] | None
    threads: int | None
    log: Path | None
    force: bool
    seed: int | None


class Options(Conditions, total=False):
    """The options of a match or a tournament, with `sprt` also as numbers."""

    sprt: bool | Sequence[float] | None
    db: Path | None
    replace: str | Iterable[str] | None
    shard: str | None
    ray: str | None


def match(game: GameLike, *players: PlayerLike | Iterable[PlayerLike], **options: "Unpack[Options]") -> Standings:
    """Plays `games` games at one table, with a player for each seat, in every seating."""
    return _play("match", game, players, options, {"is_match": True})


def tournament(
    game: GameLike,
    *players: PlayerLike | Iterable[PlayerLike],
    gauntlet: bool = False,
    bots: Path | Iterable[Path] | None = None,
    protocol: str | None = None,
    bot_options: str | None = None,
    **options: "Unpack[Options]",
) -> Standings:
    """Plays a round robin of `games` games in all. `bots` is a pattern of files, each of which is entered."""
    patterns = [os.fsdecode(pattern) for pattern in several(bots)]
    own = {"gauntlet": gauntlet, "bots": patterns, "protocol": protocol, "bot_options": bot_options}
    return _play("tournament", game, players, options, own)


def _play(command: str, game: GameLike, players: Iterable[Any], shared: Options, own: dict[str, Any]) -> Standings:
    _check_keywords(command, shared, Options)
    if shared.get("threads") is not None and shared.get("ray") is not None:
        raise InputError("give threads or ray, not both")
    game, player_specs = game_of(game), PlayerSpecs()
    if any(isinstance(entry, Mapping) for entry in players):
        raise TypeError("players are a list; to name one, write Player(spec, name=...)")
    specs = [player_specs.add(player) for entry in players for player in several(entry)]
    states, options = _for_native(game, player_specs, {**own, **shared, "replace": several(shared.get("replace"))})
    session = Session(player_specs, shared.get("ray"), encoding=shared.get("encoding"), game=game)
    return read(Standings, _native.tournament(session, game, specs, states, options))


def tune(
    game: GameLike,
    player: PlayerLike,
    option: str | Iterable[str],
    *,
    rate: float | None = None,
    state: Path | None = None,
    **conditions: "Unpack[Conditions]",
) -> Tuning:
    """Fits a player's numeric options by SPSA. `option` is one such as "c=1.4:0.1..4", or a list of them."""
    _check_keywords("tune", conditions, Conditions)
    game, player_specs = game_of(game), PlayerSpecs()
    spec, own = player_specs.add(player), {"option": several(option), "rate": rate, "state": state}
    states, options = _for_native(game, player_specs, {**own, **conditions})
    session = Session(player_specs, encoding=conditions.get("encoding"))
    return read(Tuning, _native.tune(session, game, spec, states, options))


def _check_keywords(command: str, given: Mapping[str, object], known: type) -> None:
    if unknown := given.keys() - known.__annotations__:
        raise TypeError(f"{command}() got an unexpected keyword argument {min(unknown)!r}")


def _for_native(game: Game, players: PlayerSpecs, given: dict[str, Any]) -> tuple[list[State] | None, dict[str, Any]]:
    """The openings, if they are a list, and the options as the native code reads them."""
    states, options = None, {**given, "time": duration(given.get("time"))}
    for name in ("sprt", "adjudicate_win", "adjudicate_draw"):
        if isinstance(numbers := given.get(name), tuple | list):
            options[name] = ",".join(map(str, numbers))
    if isinstance(log := given.get("log"), bool):
        options["log"] = "-" if log else None
    openings = given.get("openings")
    if openings is not None and not isinstance(openings, str | os.PathLike):
        states, options["openings"] = states_of(game, list(openings)), None
        if not states:
            raise InputError("there are no openings in the list")
    if players.callbacks and given.get("threads") is None and given.get("ray") is None:
        # Threads would only take turns at the GIL, and the function may not be written for them.
        options["threads"] = 1
    return states, options


def report(
    db: Path,
    *,
    name: str | Iterable[str] | None = None,
    html: Path | None = None,
    export: Path | None = None,
    feedback: Path | None = None,
    depth: int | None = None,
    rules: GameLike | None = None,
    force: bool = False,
) -> Standings:
    """The standings of a results file, or of one player's games. It can also write a page, the games and feedback.

    `rules` gives the file's game, if that is written in Python.
    """
    if rules is not None:
        game_of(rules)
    outputs = {"html": html, "export": export, "feedback": feedback}
    options = {**outputs, "name": several(name), "depth": depth, "force": force}
    return read(Standings, _native.report(Session(), db, options))


def rate(
    results: Path | Iterable[Iterable[str | Iterable[str]]],
    *,
    prior: float | None = None,
    header: bool = False,
    encoding: str | None = None,
) -> Ratings:
    """Rates a CSV file's results, or a list of games: each has names in finishing order, and a tie is a tuple."""
    options = {"prior": prior, "header": header}
    if isinstance(results, str | os.PathLike):
        return read(Ratings, _native.rate(Session(encoding=encoding), results, options))
    games = list(results)[header:]
    if any(isinstance(game, str) for game in games):
        raise TypeError('a game is a list of names in finishing order, such as ["Ann", "Bo"]')
    places = [[[place] if isinstance(place, str) else list(place) for place in game] for game in games]
    return read(Ratings, _native.rate(Session(), places, options))
