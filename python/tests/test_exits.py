"""Ctrl-C ends a program cleanly, whatever its player does with the exception."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a signal")

PROGRAM = """
import atexit, os, sys, threading, time
import plyforge

kept = []
reader, writer = os.pipe()
started = threading.Event()


def swallows(*_):
    while True:
        try:
            started.set()
            while True:
                pass
        except BaseException:
            pass


def keeps(*_):
    while True:
        try:
            started.set()
            time.sleep(0.001)
        except BaseException as error:
            kept.append(error)


def swallows_twice(*_):
    while True:
        try:
            swallows()
        except BaseException as error:
            print("swallowed", repr(error))


def searches(*_):
    while True:
        try:
            started.set()
            plyforge.Player("minimax:depth=20")(plyforge.Game("chess").start())
        except BaseException:
            pass


def blocks(*_):
    started.set()
    os.read(reader, 1)


class Waker:
    # It is dropped while the interpreter is finalized, which is the worst moment for a function to wake.
    def __del__(self, write=os.write, sleep=time.sleep, writer=writer):
        write(writer, b"!")
        sleep(0.2)


def function(*arguments):
    try:
        globals()[sys.argv[1]](*arguments)
    finally:
        with open("cleaned", "w"):
            pass


def announce():
    started.wait()
    print("started", flush=True)


sys.waker = Waker()
atexit.register(print, "exited")
threading.Thread(target=announce).start()
player = function if sys.argv[2] == "player" else plyforge.Player("alphabeta:depth=2", eval=function)
try:
    plyforge.match("connect4", player, "random")
except KeyboardInterrupt:
    sys.exit(7)
""".lstrip()


def interrupted(function, role):
    """Presses Ctrl-C once in a program whose function has started, which must then exit as it chooses."""
    Path("program.py").write_text(PROGRAM)
    with subprocess.Popen(
        [sys.executable, "program.py", function, role],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as program:
        try:
            assert program.stdout.readline() == "started\n"
            program.send_signal(signal.SIGINT)
            out, errors = program.communicate(timeout=120)
        finally:
            program.kill()
    assert (program.returncode, errors) == (7, "")
    assert out.endswith("exited\n")


@pytest.mark.parametrize("role", ["player", "evaluation"])
@pytest.mark.parametrize("function", ["swallows", "keeps", "swallows_twice", "searches"])
def test_a_function_that_swallows_every_exception_is_still_stopped(function, role):
    interrupted(function, role)
    assert Path("cleaned").exists()


@pytest.mark.parametrize("role", ["player", "evaluation"])
def test_a_function_that_wakes_while_python_exits_does_not_crash_it(role):
    interrupted("blocks", role)
