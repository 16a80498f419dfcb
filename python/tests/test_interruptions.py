"""Native work lets other threads run, and answers Ctrl-C."""

import signal
import threading
import time

import plyforge
import pytest
from plyforge import Player


def for_ever(state):
    while True:
        pass


# None of these would end within a day.
ENDLESS = {
    "solve": lambda: plyforge.solve("othello"),
    "analyse": lambda: plyforge.analyse("chess", player="alphabeta:depth=60"),
    "match": lambda: plyforge.match("chess", "minimax:depth=20", "random"),
    "train": lambda: plyforge.train("connect4", time="100h"),
    "a call": lambda: Player("minimax:depth=20")(plyforge.Game("chess").start()),
    "an evaluation": lambda: plyforge.analyse("chess", player=Player("minimax:depth=20", eval=lambda *_: 0)),
    "a call inside a function": lambda: plyforge.match("chess", lambda s: Player("minimax:depth=20")(s), "random"),
    "a function that never returns": lambda: plyforge.match("connect4", for_ever, "random"),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_can_interrupt_endless_work(name):
    def interrupt():
        # This needs the GIL time and again while the work runs.
        for _ in range(50):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        ENDLESS[name]()
    assert plyforge.solve("tictactoe").score == 0
