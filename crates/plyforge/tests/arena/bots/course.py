"""A bot of an Othello course, which reads its own course's greeting and no other. PROTOCOL and CHOICE are filled in."""

import ast
import time

from rules import legal_moves

print("Some name")
if "PROTOCOL" == "shape":  # noqa: PLR0133
    colour, limit = int(input()), -1
else:
    colour, limit, minimax, caching, ordering = map(int, input().split(","))


def first(moves):
    return moves[0]


def unlimited(moves):
    while limit == -1:
        time.sleep(1)
    return moves[-1]


def slow_once(moves):
    if sum(square != 0 for row in board for square in row) in (8, 9):
        time.sleep(0.3)
    return moves[0]


while True:
    status, dark, light = input().split()
    if status == "SCORE":
        board = ast.literal_eval(input())
        print(*globals()["CHOICE"](legal_moves(board, colour)))
