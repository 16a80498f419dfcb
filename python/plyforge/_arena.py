"""Matches, tournaments and ratings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._arguments import Path, Time, duration, game_of, several, states_of
from ._errors import InputError
from ._native import Game, State
from ._players import PlayerLike, PlayerSpecs
from ._reading import read
from ._session import Session
from .results import Ratings, Standings

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The command's options, with `openings` also as a list and `sprt` as numbers."""

    games: int | None
    openings: Path | Iterable[State | str] | None
    encoding: str | None
    random_plies: int | None
    time: Time | None
    clock: str | float | None
    threads: int | None
    sprt: bool | Sequence[float] | None
    db: Path | None
    replace: str | Iterable[str] | None
    shard: str | None
    log: Path | None
    force: bool
    seed: int | None
    ray: str | None


def match(game: Game | str, *players: PlayerLike | Iterable[PlayerLike], **options: "Unpack[Options]") -> Standings:
    """Plays `games` games at one table, with a player for each seat, in every seating."""
    return _play("match", game, players, options, {"is_match": True})


def tournament(
    game: Game | str,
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


def _play(command: str, game: Game | str, players: Iterable[Any], shared: Options, own: dict[str, Any]) -> Standings:
    if unknown := shared.keys() - Options.__annotations__:
        raise TypeError(f"{command}() got an unexpected keyword argument {min(unknown)!r}")
    if shared.get("threads") is not None and shared.get("ray") is not None:
        raise InputError("give threads or ray, not both")
    game, player_specs, states = game_of(game), PlayerSpecs(), None
    if any(isinstance(entry, Mapping) for entry in players):
        raise TypeError("players are a list; to name one, write Player(spec, name=...)")
    specs = [player_specs.add(player) for entry in players for player in several(entry)]
    options = {**own, **shared, "time": duration(shared.get("time")), "replace": several(shared.get("replace"))}
    if isinstance(sprt := shared.get("sprt"), tuple | list):
        options["sprt"] = ",".join(map(str, sprt))
    if isinstance(log := options.get("log"), bool):
        options["log"] = "-" if log else None
    openings = shared.get("openings")
    if openings is not None and not isinstance(openings, str | os.PathLike):
        states, options["openings"] = states_of(game, list(openings)), None
        if not states:
            raise InputError("there are no openings in the list")
    if player_specs.callbacks and shared.get("threads") is None and shared.get("ray") is None:
        # Threads would only take turns at the GIL, and the function may not be written for them.
        options["threads"] = 1
    session = Session(player_specs, shared.get("ray"), encoding=shared.get("encoding"))
    return read(Standings, _native.tournament(session, game, specs, states, options))


def report(
    db: Path,
    *,
    name: str | Iterable[str] | None = None,
    html: Path | None = None,
    export: Path | None = None,
    force: bool = False,
) -> Standings:
    """The standings of a results file, or of one player's games. It can also write a page, and the games."""
    options = {"name": several(name), "html": html, "export": export, "force": force}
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
