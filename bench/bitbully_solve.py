"""Solves the Connect Four positions of standard input with BitBully, and answers as `solvers.py` expects of a peer."""

import importlib
import sys
import time

bitbully = importlib.import_module("bitbully")
solver, seconds = bitbully.BitBully(opening_book=None), 0.0
for line in sys.stdin:
    board = bitbully.Board([int(column) - 1 for column in line.strip()])
    started = time.perf_counter()
    score = solver.mtdf(board, 0)
    seconds += time.perf_counter() - started
    print(score)
print(seconds, solver.get_node_counter())
