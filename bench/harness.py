"""Running plyforge and its peers, and timing them in turns."""

import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

HERE = Path(__file__).resolve().parent

# Nothing was trained or tuned with this seed.
SEED = "--seed=2718"

OPEN_SPIEL = "open_spiel==2.0.2"

Answer = dict[str, Any]


@dataclass
class Row:
    """One line of the report."""

    what: str
    result: str
    passed: bool = True


@dataclass
class Bench:
    """The program under test and its data."""

    binary: Path
    package: Path
    corpus: Path
    repeats: int
    scale: float = 1.0

    def sample(self, full: int) -> int:
        """The size of a sample that is `full` unless a smaller run is asked for."""
        return max(1, round(full * self.scale))

    def run(self, *arguments: str, text: str = "", simd: str = "") -> list[Answer]:
        """The JSON Lines of a command."""
        command = [str(self.binary), *arguments, "--json"]
        environment = {**os.environ, "PLYFORGE_SIMD": simd}
        done = subprocess.run(command, input=text, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(arguments)}: {done.stderr.strip() or done.stdout.strip()}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def peak_megabytes(self, *arguments: str) -> float:
        """The most memory that a command holds, as Linux reports it while the command runs."""
        peak = 0
        with subprocess.Popen([self.binary, *arguments], stdout=subprocess.DEVNULL) as process:
            # The figure that comes with the exit status would count this script's own memory.
            while process.poll() is None:
                found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = int(found[1]) if found else peak
                time.sleep(0.002)
        if process.returncode != 0:
            raise RuntimeError(f"{' '.join(arguments)} failed")
        return peak / 1024

    def lines(self, name: str) -> list[str]:
        """The lines of a corpus file that hold data."""
        lines = (self.corpus / name).read_text().splitlines()
        return [line for line in lines if line.strip() and not line.startswith(("#", "%"))]

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        """The median of each measure. They take turns, so that a busy spell hits them alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [statistics.median(column) for column in zip(*rounds, strict=True)]


def peer(name: str) -> list[str]:
    """The command that `peers.toml` gives for a program that no registry ships; empty if it gives none."""
    file = HERE / "peers.toml"
    return shlex.split(tomllib.loads(file.read_text()).get(name, "")) if file.exists() else []


def from_pypi(package: str) -> Path:
    """The folder of programs of a Python that has the package, which is installed on first use."""
    programs = HERE / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    if not programs.exists():
        subprocess.run([sys.executable, "-m", "venv", str(HERE / ".venv")], check=True)
    subprocess.run(
        [programs / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check", package], check=True
    )
    return programs


def installed(name: str) -> str:
    """A program that is on the path, or among Debian's games."""
    program = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if program is None:
        raise RuntimeError(f"{name} is not installed")
    return program
