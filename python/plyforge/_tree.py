"""The tree of an annotated game."""

import re
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Node:
    """A move, with its marks, its comments and the variations that could replace it.

    A move of a variation is `unplayable` at and after a null move or a slip, and is then kept as it was written.
    """

    __module__ = "plyforge"

    move: str
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    variations: list["Line"] = field(default_factory=list)
    unplayable: bool = False

    @property
    def clock(self) -> float | None:
        """The seconds that were left after the move, if a comment such as `[%clk 0:03:00]` says so."""
        found = re.search(r"\[%clk\s+((?:\d+:)*\d+(?:\.\d+)?)\s*]", " ".join(self.comments))
        if not found:
            return None
        return sum(float(part) * 60.0**place for place, part in enumerate(reversed(found[1].split(":"))))


@dataclass
class Line:
    """A main line or a variation.

    Its `marks`, `comments` and `variations` stand before its first move. `after` has the comments that follow a
    variation.
    """

    __module__ = "plyforge"

    moves: list[Node] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    variations: list["Line"] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def read_line(line: dict[str, Any]) -> Line:
    """The line that some JSON holds."""
    moves = [Node(**_with_variations(node)) for node in line["moves"]]
    return Line(moves, **_with_variations(line.get("before", {})), after=line.get("after", []))


def _with_variations(annotations: dict[str, Any]) -> dict[str, Any]:
    return {**annotations, "variations": [read_line(line) for line in annotations.get("variations", [])]}
