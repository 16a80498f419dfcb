"""A bot as a student writes one: it never flushes, never exits, and imports the module beside it."""

import ast

from rules import legal_moves

print("A name that reports must not use")
colour, *settings = map(int, input().split(","))
assert settings in ([], [-1, 0, 0, 0])
while True:
    status, dark, light = input().split()
    if status == "SCORE":
        board = ast.literal_eval(input())
        assert [int(dark), int(light)] == [sum(row.count(side) for row in board) for side in (1, 2)]
        print(*legal_moves(board, colour)[0])
