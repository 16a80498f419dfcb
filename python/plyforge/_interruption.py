"""Getting a thread out of a function that has not returned though its work was stopped."""

import ctypes
import sys
import threading
from collections.abc import Iterable
from types import FrameType
from typing import Any

# The threads that have been sent an exception and have not yet raised it.
_targets: set[int] = set()


class _ThreadState(threading.local):
    # A native thread's count lasts until its search ends.
    interruptions = 0


_thread = _ThreadState()


class Interrupted(KeyboardInterrupt):
    """A KeyboardInterrupt that a thread can swallow only once. A later one is raised again after its handler.

    Python makes the instance in the interrupted thread, which lets it trace that thread's frames.
    """

    _is_persistent = False

    def __init__(self) -> None:
        if threading.get_ident() in _targets:
            _targets.discard(threading.get_ident())
            _thread.interruptions += 1
        self._is_persistent = _thread.interruptions > 1
        if self._is_persistent:
            _trace_callers()

    def __del__(self) -> None:
        # Python stops tracing when a trace function raises, so each further handler needs it set again.
        if self._is_persistent and _thread.interruptions > 1:
            _trace_callers()


def _trace_callers() -> None:
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_globals is not globals():
            frame.f_trace = _raise_outside_handlers
        frame = frame.f_back
    # Functions that are called from now on, as in cleaning up, are not traced.
    sys.settrace(lambda *_: None)


def _raise_outside_handlers(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line" and sys.exc_info()[1] is None:
        raise Interrupted
    return _raise_outside_handlers


def interrupt(threads: Iterable[int]) -> None:
    """Raises `Interrupted` in these threads, as soon as each runs Python code."""
    for thread in threads:
        _targets.add(thread)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Interrupted))
