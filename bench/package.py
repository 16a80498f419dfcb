"""The parts that measure the Python package."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import HERE, OPEN_SPIEL, Bench, Row, from_pypi


def with_package(bench: Bench, other: str) -> Path:
    """A Python that has our package and another."""
    from_pypi("numpy")
    python = from_pypi(other) / "python"
    options = ["-q", "--disable-pip-version-check", "--force-reinstall", "--no-deps"]
    subprocess.run([python, "-m", "pip", "install", *options, bench.package], check=True)
    return python


def stepping(bench: Bench) -> Iterator[Row]:
    """Random Connect Four moves a second from Python, against OpenSpiel's one at a time."""
    python = with_package(bench, OPEN_SPIEL)

    def speed(way: str) -> float:
        return float(subprocess.check_output([python, HERE / "stepping.py", way]))

    targets = {"single": 1, "batch": 20, "learner": 0}
    theirs, *ours = bench.medians(*(partial(speed, way) for way in ("open_spiel", *targets)))
    for (way, target), own in zip(targets.items(), ours, strict=True):
        yield Row(way, f"{own:,.0f} a second against {theirs:,.0f}: {own / theirs:.1f} times", own / theirs >= target)


def ray(bench: Bench) -> Iterator[Row]:
    """A tournament of a minute on a cluster of two nodes, against two local threads."""
    python, scripts = with_package(bench, "ray==2.61.0"), HERE.parent / "scripts"
    command = [python, scripts / "two_nodes.py", python, HERE / "on_ray.py", str(bench.repeats)]
    output = subprocess.check_output([str(word) for word in command], env={**os.environ, "PYTHONPATH": str(scripts)})
    runs = [json.loads(line) for line in output.splitlines()]
    here, there = (statistics.median(run[where] for run in runs) for where in ("here", "there"))
    passed = here / there >= 0.8 and all(run["agree"] for run in runs)
    yield Row(f"{runs[0]['games']:,} games", f"{there:.1f} s against {here:.1f} s: {here / there:.0%}", passed)
