"""Learning a player."""

from collections.abc import Callable, Iterable

from ._command import Answer, Path, Time, duration, game_of, run, several
from ._native import Game
from ._players import Cast, PlayerLike
from ._reading import read
from .results import Checkpoint


def train(
    game: Game | str,
    *,
    method: str | None = None,
    out: Path | None = None,
    time: Time | None = None,
    games: int | None = None,
    against: PlayerLike | None = None,
    opponents: PlayerLike | Iterable[PlayerLike] | None = None,
    threads: int | None = None,
    gpu: bool = False,
    seed: int | None = None,
    ray: str | None = None,
    on_checkpoint: Callable[[Checkpoint], None] | None = None,
    **settings: float | bool,
) -> Checkpoint:
    """Learns a game, or goes on with the run in the folder `out`, and gives the last checkpoint.

    `settings` are the command's others, such as `width=64`. `on_checkpoint` is shown each as it is made.
    """
    cast = Cast()
    options = {
        **{name: {True: "yes", False: "no"}[it] if isinstance(it, bool) else it for name, it in settings.items()},
        "method": method,
        "out": out,
        "time": duration(time),
        "games": games,
        "against": None if against is None else cast.add(against),
        "opponent": None if opponents is None else [cast.add(opponent) for opponent in several(opponents)],
        "threads": 1 if threads is None and ray is None and cast.guests else threads,
        "gpu": bool(gpu),
        "seed": seed,
        "ray": ray,
    }

    def show(answer: Answer) -> None:
        if on_checkpoint:
            on_checkpoint(read(Checkpoint, answer))

    return read(Checkpoint, run("train", [game_of(game).spec], options, cast=cast, on_answer=show)[-1])
