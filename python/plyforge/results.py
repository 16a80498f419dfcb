"""What the functions return. The fields are those of the commands' JSON, and `dataclasses.asdict` gives them as that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

__all__ = [
    "About",
    "Analysis",
    "Chances",
    "Checkpoint",
    "Choice",
    "CubeEquities",
    "DepthRow",
    "Difference",
    "Forfeits",
    "MoveRow",
    "Rating",
    "Ratings",
    "Review",
    "Rollout",
    "SeatResult",
    "SequentialTest",
    "Solution",
    "Standing",
    "Standings",
    "Summary",
    "Trial",
    "TunedOption",
    "Tuning",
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
class SolvedMove:
    """A move's exact value, for the side that is to move before it."""

    move: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A position's exact value for the side to move, and a move that gets it."""

    position: str
    score: float
    move: str | None
    nodes: int
    seconds: float
    chances: list[float] | None = None
    moves: list[SolvedMove] | None = None


@dataclass(frozen=True, kw_only=True)
class TableListing:
    """What the cache holds of one game's endgame tables."""

    game: str
    pieces: int | None
    parts: int
    missing: int
    positions: int
    bytes: int
    error: float
    folder: str


@dataclass(frozen=True, kw_only=True)
class TableEstimate:
    """What it will take to build the parts that a table lacks. `disk` and `memory` are in bytes."""

    game: str
    pieces: int
    parts: int
    positions: int
    disk: int
    memory: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class TableCheck:
    """How many of a table's positions were compared with their successors, and how many were wrong."""

    game: str
    pieces: int
    positions: int
    wrong: int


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
class Chances:
    """How a game of backgammon is expected to end. Wins include gammons, and gammons include backgammons."""

    win: float
    gammon: float
    backgammon: float
    lose_gammon: float
    lose_backgammon: float


@dataclass(frozen=True, kw_only=True)
class CubeEquities:
    """The doubler's normalised equities."""

    no_double: float
    take: float
    drop: float


@dataclass(frozen=True, kw_only=True)
class Rollout:
    """The trials behind a score. Each margin is half the width of a 95% interval."""

    trials: int
    margin: float | None
    no_double_margin: float | None
    take_margin: float | None


@dataclass(frozen=True, kw_only=True)
class MoveRow(_Verdict):
    """What a search thinks of one move."""

    move: str
    estimate: float | None
    visits: int | None
    wins: float | None
    pv: list[str] | None
    chances: Chances | None
    rollout: Rollout | None


@dataclass(frozen=True, kw_only=True)
class Analysis(_Verdict):
    """A chosen move, and the reasons for it."""

    position: str
    player: str | None
    move: str | None
    scores: list[float] | None
    chances: list[float] | Chances | None
    cube: CubeEquities | None
    proper_action: str | None
    match_win: float | None
    rollout: Rollout | None
    facts: dict[str, Any] | None = field(repr=False)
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
    position: str
    move_number: int
    phase: str
    decision: str | None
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
    """How one player of a reviewed game did. Only backgammon has the fields from `checker_decisions` on."""

    name: str
    choices: int
    best_moves: int
    mistakes: int
    blunders: int
    lost: float
    checker_decisions: int | None
    cube_decisions: int | None
    checker_rate: float | None
    cube_rate: float | None
    error_rate: float | None
    pr: float | None
    luck: float | None


@dataclass(frozen=True, kw_only=True)
class Review:
    """What each move of a game lost."""

    payoffs: list[float] | None
    unit: str
    turning_point: int | None
    players: list[Summary]
    moves: list[Choice] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class PhaseSummary:
    """A player's choices in one phase of the games."""

    choices: int
    best_moves: int
    mistakes: int
    blunders: int
    lost: float


@dataclass(frozen=True, kw_only=True)
class Phases:
    """A player's choices, by the phase of the game."""

    opening: PhaseSummary
    middlegame: PhaseSummary
    endgame: PhaseSummary


@dataclass(frozen=True, kw_only=True)
class WorstMove:
    """A move that lost much, with its game and the position that it was made in."""

    file: str
    number: int
    ply: int
    move_number: int
    position: str
    move: str
    best: str
    lost: float


@dataclass(frozen=True, kw_only=True)
class PlayerTotals(Summary):
    """How one player did in all the reviewed games."""

    games: int
    phases: Phases = field(repr=False)
    worst: list[WorstMove] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Totals:
    """What each player lost in all the reviewed games."""

    unit: str
    games: int
    players: list[PlayerTotals]


@dataclass(frozen=True, kw_only=True)
class ReviewedGame:
    """A game of a file, with its review."""

    file: str
    number: int
    review: Review


@dataclass(frozen=True, kw_only=True)
class Reviews:
    """The reviews of many games. `text` has the annotated games, if a format was asked for."""

    summary: Totals
    games: list[ReviewedGame] = field(repr=False)
    text: str | None = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class FoundGame:
    """A game that reaches the position after `ply` moves."""

    file: str
    number: int
    ply: int
    players: list[str]
    payoffs: list[float] | None
    tags: dict[str, str] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Found:
    """The games that were found. `text` has them as a file, if a format was asked for."""

    games: list[FoundGame]
    text: str | None = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class GameResults:
    """How some games ended for the side that is to move in a position."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float | None


@dataclass(frozen=True, kw_only=True)
class EngineValue:
    """What the engine makes of a move."""

    score: float | None
    exact: bool
    outcome: str | None
    estimate: float | None


@dataclass(frozen=True, kw_only=True)
class ExploredMove(GameResults):
    """A move with its games. The moves that are `alike` lead to a mirror image, and are counted with it."""

    move: str
    label: str
    alike: list[str]
    engine: EngineValue | None
    name: str | None


@dataclass(frozen=True, kw_only=True)
class Exploration(GameResults):
    """What some games say of a position."""

    position: str
    name: str | None
    best: str | None
    moves: list[ExploredMove] = field(repr=False)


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
    adjudicated_wins: int = field(repr=False)
    adjudicated_draws: int = field(repr=False)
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
    skipped: list[str] | None = None

    def __str__(self) -> str:
        return _table(self.players)


@dataclass(frozen=True, kw_only=True)
class TunedOption:
    """An option as it was given, and the value that tuning found for it."""

    name: str
    start: float
    min: float
    max: float
    perturbation: float
    whole: bool
    value: float
    unrounded: float


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """Where a tuning run has come to. `player` is the spec with the tuned values."""

    player: str
    options: list[TunedOption]
    games: int
    planned: int
    decisive_pairs: int
    forfeits: int
    adjudicated: int
    rate: float
    seconds: float
    seed: int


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
