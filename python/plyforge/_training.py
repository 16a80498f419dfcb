"""Learning a player."""

import json
from collections.abc import Callable, Iterable

from . import _native
from ._arguments import GameLike, Path, Time, duration, game_of, several
from ._players import PlayerLike, PlayerSpecs
from ._reading import read
from ._session import Session
from .results import Checkpoint


def train(
    game: GameLike,
    *,
    method: str | None = None,
    out: Path | None = None,
    time: Time | None = None,
    games: int | None = None,
    against: PlayerLike | None = None,
    teacher: PlayerLike | None = None,
    opponent: PlayerLike | Iterable[PlayerLike] | None = None,
    opponents: PlayerLike | Iterable[PlayerLike] | None = None,
    threads: int | None = None,
    gpu: bool = False,
    write_shard: Path | None = None,
    force: bool = False,
    shards: Path | Iterable[Path] | None = None,
    seed: int | None = None,
    ray: str | None = None,
    on_checkpoint: Callable[[Checkpoint], None] | None = None,
    **settings: float | bool,
) -> Checkpoint:
    """Learns a game, or goes on with the run in the folder `out`, and gives the last checkpoint.

    `settings` are the command's others, such as `width=64`. `on_checkpoint` is shown each as it is made.
    """
    player_specs = PlayerSpecs()
    flags = {"yes": True, "no": False}
    run_settings = {
        **{name.replace("_", "-"): flags.get(str(value), value) for name, value in settings.items()},
        "method": method,
        "time": duration(time),
        "games": games,
        "against": None if against is None else player_specs.add(against),
        "teacher": None if teacher is None else player_specs.add(teacher),
        "opponents": [player_specs.add(player) for player in several(opponent) + several(opponents)] or None,
    }
    options = {
        "out": out,
        "threads": 1 if threads is None and ray is None and player_specs.callbacks else threads,
        "gpu": gpu,
        "shards": several(shards),
        "write_shard": write_shard,
        "force": force,
        "seed": seed,
    }
    checkpoints: list[Checkpoint] = []

    def keep(text: str) -> None:
        checkpoints.append(read(Checkpoint, text))
        if on_checkpoint:
            on_checkpoint(checkpoints[-1])

    # NumPy's numbers become Python's.
    as_json = json.dumps(run_settings, default=lambda number: number.item())
    game = game_of(game)
    _native.train(Session(player_specs, ray, keep, game=game), game, as_json, options)
    return checkpoints[-1]
