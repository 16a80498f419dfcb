"""GNU Backgammon as the judge. Its verdicts cost far more than our answers, so they are kept in `bench/.verdicts`."""

import hashlib
import os
import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, installed

VERDICTS = HERE / ".verdicts"
SETTINGS = [
    "set threads 1",
    "set jacoby off",
    "set beavers 0",
    "set player 0 human",
    "set player 1 human",
    "set confirm new off",
    *(f"set analysis {decision} evaluation plies 2" for decision in ("chequerplay", "cubedecision")),
    "set evaluation sameasanalysis on",
]


def processor_seconds() -> float:
    """The time of all the programs that have been run."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(commands: list[str], match: str = "") -> str:
    """All that it prints for some commands, which may import the text `match` as match.mat."""
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "match.mat").write_text(match)
        return subprocess.check_output(
            [installed("gnubg"), "--tty", "--quiet", "--no-rc"],
            input="\n".join([*SETTINGS, *commands, ""]),
            env={**os.environ, "HOME": home, "LC_ALL": "C"},
            cwd=home,
            stderr=subprocess.STDOUT,
            text=True,
        )


def verdict(commands: list[str], match: str = "") -> str:
    """The same, unless it has been asked before."""
    file = VERDICTS / hashlib.sha256("\n".join([*SETTINGS, *commands, match]).encode()).hexdigest()
    if not file.exists():
        output = run(commands, match)
        VERDICTS.mkdir(exist_ok=True)
        file.write_text(output)
    return file.read_text()


@dataclass
class CubeEquities:
    """The doubler's normalised equities."""

    no_double: float
    take: float
    drop: float


def cube_equities(xgids: list[str]) -> list[CubeEquities]:
    """Those of positions in which the player at the bottom is on roll, and may double."""
    output = verdict(["new session", *(line for xgid in xgids for line in (f"set xgid {xgid}", "hint"))])
    names = ("No (?:re)?double", "(?:Red|D)ouble, take", "(?:Red|D)ouble, pass")
    columns = [[float(it) for it in re.findall(rf"\d\. {name} +([-+][\d.]+)", output)] for name in names]
    if any(len(column) != len(xgids) for column in columns):
        raise RuntimeError(f"gnubg judged {len(columns[0])} of {len(xgids)} cube decisions")
    return [CubeEquities(*row) for row in zip(*columns, strict=True)]


@dataclass
class Errors:
    """A player's decisions in a match, and the normalised equity that they lost."""

    decisions: int
    lost: float

    @property
    def rate(self) -> float:
        """In thousandths."""
        return 1000 * self.lost / max(self.decisions, 1)


ANALYSIS = ["import mat match.mat", "analyse match", "show statistics match"]


def errors(output: str) -> list[Errors]:
    """The left column's and the right's, from the statistics of a match."""

    def last(pattern: str) -> list[float]:
        found = re.findall(pattern, output)
        return [abs(float(number)) for number in found[-1]] if found else [0.0, 0.0]

    if "Overall statistics" not in output:
        raise RuntimeError(f"gnubg gave no statistics: {output[-300:]}")
    moves, cubes = last(r"Unforced moves +(\d+) +(\d+)"), last(r"Close or actual cube decisions +(\d+) +(\d+)")
    lost = last(r"Error total EMG \(\w+\) +(\S+) +\(.*?\) +(\S+)")
    return [Errors(int(moves[side] + cubes[side]), lost[side]) for side in (0, 1)]
