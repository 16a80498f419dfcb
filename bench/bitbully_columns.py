"""Scores every column of the Connect Four positions of standard input with BitBully and its 12-ply book. It writes
each position's scores as JSON, and then the seconds."""

import importlib
import json
import sys
import time

bitbully = importlib.import_module("bitbully")
solver, seconds = bitbully.BitBully(opening_book="12-ply-dist"), 0.0
for line in sys.stdin:
    board = bitbully.Board([int(column) - 1 for column in line.strip().removeprefix("start")])
    started = time.perf_counter()
    scores = solver.score_all_moves(board)
    seconds += time.perf_counter() - started
    print(json.dumps({str(column + 1): score for column, score in scores.items()}))
print(seconds)
