"""Kalah, the best-known game of the mancala family. Try `plyforge play kalah.py`."""

import plyforge
from plyforge import Square

# The seeds in South's six pits, South's store, North's six pits and North's store; and the seat to move.
State = tuple[tuple[int, ...], int]


class Kalah(plyforge.Rules):
    """Sow the seeds of one of your pits, and end with more in your store."""

    seats = ("South", "North")
    actions = (1, 2, 3, 4, 5, 6)

    def start(self) -> State:
        return (4, 4, 4, 4, 4, 4, 0) * 2, 0

    def turn(self, state: State) -> plyforge.Turn:
        seeds, seat = state
        if any(seeds[0:6]) and any(seeds[7:13]):
            return seat
        lead = sum(seeds[0:7]) - sum(seeds[7:14])  # Each side keeps the seeds in its own pits.
        return (1, -1) if lead > 0 else (-1, 1) if lead < 0 else (0, 0)

    def moves(self, state: State) -> list[int]:
        """Each side numbers its pits from 1 to 6, towards its store."""
        seeds, seat = state
        return [pit for pit in self.actions if seeds[7 * seat + pit - 1]]

    def play(self, state: State, move: int) -> State:
        seeds, seat = list(state[0]), state[1]
        store, other_store = (6, 13) if seat == 0 else (13, 6)
        at = 7 * seat + move - 1
        hand, seeds[at] = seeds[at], 0
        while hand:
            at = (at + 1) % 14
            if at != other_store:
                seeds[at] += 1
                hand -= 1
        if at == store:
            return tuple(seeds), seat  # The last seed in your store gives you another move.
        if at // 7 == seat and seeds[at] == 1 and seeds[12 - at]:
            seeds[store] += 1 + seeds[12 - at]  # The last seed in an empty pit of yours takes those opposite.
            seeds[at] = seeds[12 - at] = 0
        return tuple(seeds), 1 - seat

    # The rest is optional.

    def board(self, state: State) -> list[list[object]]:
        seeds, seat = state
        pits = [Square(count, at // 7, at % 7 + 1 if at // 7 == seat else None) for at, count in enumerate(seeds)]
        return [[*reversed(pits[7:]), ...], [..., *pits[:7]]]

    def evaluate(self, state: State, seat: int) -> int:
        lead = state[0][6] - state[0][13]
        return lead if seat == 0 else -lead

    def encode(self, state: State, seat: int) -> list[float]:
        """From the side of `seat`: the count of each pit as one of 16 inputs, the counts again, and the lead."""
        seeds = state[0][7 * seat :] + state[0][: 7 * seat]
        inputs = [0.0] * 192
        for index, count in enumerate(seeds[0:6] + seeds[7:13]):
            inputs[16 * index + min(count, 15)] = 1.0
        return inputs + [count / 8 for count in seeds] + [(seeds[6] - seeds[13]) / 4]
