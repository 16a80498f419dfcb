"""A results file notices a change in another module that a player uses."""

import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

HELPER = "COLUMN = {column}\n\ndef pick(moves):\n    return moves[COLUMN]\n\ndef unused():\n    return {unused}\n"
PROGRAM = """
import json, plyforge
{imports}

def player(state):
    return {pick}(json.loads(json.dumps(state.legal_moves())))

plyforge.match("connect4", player, "random", games=4, seed=1, db="games.db")
"""


@pytest.mark.parametrize(
    ("imports", "pick"),
    [
        ("from mine.helper import pick", "pick"),
        ("from mine import helper", "helper.pick"),
        ("import mine.helper", "mine.helper.pick"),
    ],
)
def test_games_of_a_changed_helper_are_not_mixed_with_the_old_ones(imports, pick):
    def play(column, unused):
        Path("mine/helper.py").write_text(HELPER.format(column=column, unused=unused))
        return subprocess.run([sys.executable, "-B", "program.py"], capture_output=True, text=True, check=False)

    Path("mine").mkdir()
    Path("program.py").write_text(PROGRAM.format(imports=imports, pick=pick))
    assert play(column=0, unused=1).returncode == 0
    assert play(column=0, unused=2).returncode == 0
    # A file without a hash of the imports goes on, and has one from then on.
    with contextlib.closing(sqlite3.connect("games.db")) as file, file:
        assert file.execute("UPDATE players SET hash = substr(hash, 1, 64) WHERE hash LIKE '%+%'").rowcount == 1
    assert play(column=0, unused=2).returncode == 0
    changed = play(column=-1, unused=2)
    assert changed.returncode == 1 and "replace" in changed.stderr, changed.stderr
