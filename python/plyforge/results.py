"""What the functions return. The fields are those of the commands' JSON, and `dataclasses.asdict` gives them as that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

__all__ = [
    "About",
    "Analysis",
    "Checkpoint",
    "Choice",
    "DepthRow",
    "Difference",
    "Forfeits",
    "MoveRow",
    "Rating",
    "Ratings",
    "Review",
    "SeatResult",
    "SequentialTest",
    "Solution",
    "Standing",
    "Standings",
    "Summary",
    "Trial",
]


@dataclass(frozen=True, kw_only=True)
class About:
    """A game's name, options and notation, and the evaluations and players that it has."""

    game: str
    summary: str
    aliases: dict[str, str]
    options: dict[str, str]
    position: str
    score: str
    evaluations: dict[str, str]
    players: dict[str, str] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A position's exact value for the side to move, and a move that gets it."""

    position: str
    score: float
    move: str | None
    nodes: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class _Verdict:
    score: float | None
    exact: bool
    outcome: str | None
    plies: int | None


@dataclass(frozen=True, kw_only=True)
class DepthRow(_Verdict):
    """What a search found at one depth."""

    depth: int
    nodes: int
    seconds: float
    branching: float | None
    pv: list[str]


@dataclass(frozen=True, kw_only=True)
class MoveRow(_Verdict):
    """What a search thinks of one move."""

    move: str
    estimate: float | None
    visits: int | None
    wins: float | None


@dataclass(frozen=True, kw_only=True)
class Analysis(_Verdict):
    """A chosen move, and the reasons for it."""

    position: str
    player: str | None
    move: str | None
    scores: list[float] | None
    chances: list[float] | None
    source: str
    depth: int
    nodes: int
    seconds: float
    pv: list[str]
    depths: list[DepthRow] = field(repr=False)
    moves: list[MoveRow] = field(repr=False)
    trace: dict[str, Any] | None = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One move of a reviewed game, and what it lost."""

    ply: int
    seat: int
    move: str
    score: float
    best: str
    best_score: float
    outcome: str | None
    best_outcome: str | None
    value: float
    lost: float
    exact: bool
    judgement: str | None


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How one player of a reviewed game did."""

    name: str
    choices: int
    best_moves: int
    mistakes: int
    blunders: int
    lost: float


@dataclass(frozen=True, kw_only=True)
class Review:
    """What each move of a game lost."""

    payoffs: list[float] | None
    unit: str
    turning_point: int | None
    players: list[Summary]
    moves: list[Choice] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Rating:
    """A player's rating on the Elo scale, with its 95% interval. Equal players share a rank."""

    name: str
    rank: int
    games: int
    rating: float
    rating_low: float
    rating_high: float


@dataclass(frozen=True, kw_only=True)
class Ratings:
    """Everybody's rating. Printed, it is a table."""

    players: list[Rating]
    too_close: list[tuple[str, str]]

    def __str__(self) -> str:
        return _table(self.players)


@dataclass(frozen=True, kw_only=True)
class Forfeits:
    """A player's forfeits of one cause, and what happened in the first."""

    cause: str
    count: int
    first_game: int | None
    detail: str
    errors: str


@dataclass(frozen=True, kw_only=True)
class Standing(Rating):
    """One player's result."""

    wins: int
    draws: int
    score: float
    points: float | None
    forfeits: int
    think_seconds: float
    places: list[int] = field(repr=False)
    wins_by_seat: list[int] = field(repr=False)
    against: list[tuple[int, int, int]] = field(repr=False)
    faults: list[Forfeits] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class SeatResult:
    """One seat's result."""

    name: str
    wins: int
    draws: int
    score: float


@dataclass(frozen=True, kw_only=True)
class Difference:
    """How much stronger the first of two players is, with the 95% interval."""

    difference: float
    low: float
    high: float
    pairs: list[int]


@dataclass(frozen=True, kw_only=True)
class SequentialTest:
    """Where a sequential test stands."""

    elo0: float
    elo1: float
    llr: float
    lower: float
    upper: float
    accepted: str | None


@dataclass(frozen=True, kw_only=True)
class Standings:
    """The result of a match or a tournament, with the players in the order given. Printed, it is a table."""

    games: int
    distinct_games: int
    distinct_games_exact: bool = field(repr=False)
    seconds: float
    seed: int
    mean_length: float
    players: list[Standing]
    too_close: list[tuple[str, str]]
    elo: Difference | None
    sprt: SequentialTest | None
    seats: list[SeatResult] = field(repr=False)
    lengths: list[int] = field(repr=False)
    legal_moves: list[float] = field(repr=False)

    def __str__(self) -> str:
        return _table(self.players)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """How a checkpoint does against one opponent."""

    opponent: str
    games: int
    score: float
    score_low: float
    score_high: float
    elo: float


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    """A stage of training. `model` is the file of its weights."""

    model: str
    games: int
    examples: int
    steps: int
    seconds: float
    value_loss: float | None
    policy_loss: float | None
    held_out_loss: float | None
    trials: list[Trial]


def _table(players: Sequence[Rating]) -> str:
    width = max([len("player"), *(len(player.name) for player in players)])
    has_scores = any(isinstance(player, Standing) for player in players)
    lines = [f"{'player':<{width}}  rating     low    high    games" + "   score" * has_scores]
    for it in sorted(players, key=lambda player: (player.rank, player.name)):
        ratings = "".join(f"{round(rating):8}" for rating in (it.rating, it.rating_low, it.rating_high))
        lines.append(
            f"{it.name:<{width}}{ratings}{it.games:9}" + (f"{it.score:8.1%}" if isinstance(it, Standing) else "")
        )
    return "\n".join(lines)
