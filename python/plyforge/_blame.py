"""Saying where in the author's code a game's rules went wrong."""

import inspect
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from ._fingerprint import is_installed

_PACKAGE = os.path.dirname(__file__)


def _place(file: str, line: int | None, function: str) -> str:
    """The folder is left out, because the message may be shown on a page that others see."""
    source = linecache.getline(file, line or 0).strip()
    return f"{os.path.basename(file)}, line {line}, in {function}" + (f" (`{source}`)" if source else "")


def place_of_exception(exception: BaseException) -> str | None:
    """The last line of the author's own that an exception came through."""
    if isinstance(exception, SyntaxError) and exception.filename and os.path.isfile(exception.filename):
        return _place(exception.filename, exception.lineno, "<module>")
    frames = [it for it in traceback.extract_tb(exception.__traceback__) if os.path.dirname(it.filename) != _PACKAGE]
    own = [it for it in frames if not is_installed(it.filename) and not it.filename.startswith(("<frozen", "<string"))]
    return next((_place(it.filename, it.lineno, it.name) for it in reversed(own or frames)), None)


def place_of_definition(function: Any) -> str:
    """The first line of a method."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return repr(function) if code is None else _place(code.co_filename, code.co_firstlineno, code.co_name)


def place_of_return(function: Callable[..., Any], arguments: Sequence[Any]) -> str:
    """The line from which a method returns, which is found by calling it again."""
    code, lines = getattr(inspect.unwrap(function), "__code__", None), []

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame.f_code is code:
            lines.append(frame.f_lineno)

    # A profiler that is running already could not be put back.
    if sys.getprofile() is None:
        sys.setprofile(note)
        try:
            function(*arguments)
        except Exception:  # noqa: BLE001
            lines.clear()
        finally:
            sys.setprofile(None)
    return _place(code.co_filename, lines[-1], code.co_name) if code and lines else place_of_definition(function)


def summary(exception: BaseException) -> str:
    """An exception's class and message."""
    message = exception.msg if isinstance(exception, SyntaxError) else str(exception)
    return type(exception).__name__ + (f": {message}" if message else "")
