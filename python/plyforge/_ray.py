"""The native code's tasks, as Ray's. Ray decides where each runs, and runs it again if its worker dies."""

import logging
import os
import pickle
import re
import signal
import socket
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from . import _native
from ._callbacks import Callback
from ._errors import InputError, PlyforgeError

# From this version on, a cluster demands its token unless it is told not to. pyproject.toml has it too.
_LEAST_RAY = (2, 61)
# A task is given up when so many of its workers have died: then it is probably what kills them.
_RETRIES = 10
# In seconds: for a head to answer, for one wait, and between two counts of the cores.
_CONNECT_TIMEOUT = 10
_WAIT = 0.05
_RECOUNT = 1

# The address that this module has connected to, if it was not the program itself that did.
_connected: str | None = None


def connect(address: str, callbacks: Mapping[str, Callback], games: Sequence[_native.Game] = ()) -> "Cluster":
    """Joins a running cluster, whose tasks need these functions and games. It never starts one, as `ray.init` might."""
    global _connected
    try:
        import ray
    except ImportError:
        raise InputError("Ray is not installed; it comes with the package's ray extra") from None
    # Ray joins only a cluster of its own version, so this refuses an old cluster too.
    if tuple(int(number) for number in re.findall(r"\d+", ray.__version__)[:2]) < _LEAST_RAY:
        raise InputError(
            f"Ray {ray.__version__} by default leaves a cluster open to anybody who can reach it; "
            f"install Ray {_LEAST_RAY[0]}.{_LEAST_RAY[1]} or later on every machine"
        )

    if ray.is_initialized() and address not in ("auto", _connected):
        if _connected is not None:
            ray.shutdown()
        elif address != (current := ray.get_runtime_context().gcs_address):
            raise InputError(f'this program has already joined the Ray cluster at {current}; give "auto" to use it')
    if not ray.is_initialized():
        _connected = None
        if address != "auto":
            _check_reachable(address)
        try:
            ray.init(address=address, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            raise PlyforgeError(f"cannot join the Ray cluster at {address}: {error}") from None
        _connected = address
    return Cluster(ray, callbacks, games)


def _check_reachable(address: str) -> None:
    """Ray would try a wrong address for many minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host, port = None, None
    if not host or not port:
        raise InputError(f"a Ray cluster's address is auto or HOST:PORT, not {address!r}")
    try:
        socket.create_connection((host, port), _CONNECT_TIMEOUT).close()
    except OSError as error:
        raise PlyforgeError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None


def _perform(job: bytes, part: bytes, callbacks: Mapping[str, Callback], games: bytes, folder: str | None) -> bytes:
    """One task, on a worker. Paths in specs are from the folder that the work was started in."""
    if folder and os.path.isdir(folder):
        os.chdir(folder)
    # Ray cancels a task by Ctrl-C, which the workers of a node that was started in the background ignore.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    # Unpickling a game that is written in Python opens it, and the job then finds it by its spec.
    pickle.loads(games)
    return _native.perform(job, part, callbacks)


class Cluster:
    """A cluster that has been joined, and the functions that its tasks need."""

    def __init__(self, ray: Any, callbacks: Mapping[str, Callback], games: Sequence[_native.Game]) -> None:
        self._ray = ray
        self._callbacks = ray.put(dict(callbacks))
        self._games = ray.put(ray.cloudpickle.dumps(list(games)))
        # A folder that Ray has copied to the workers is already theirs.
        self._folder = None if ray.get_runtime_context().runtime_env.get("working_dir") else os.getcwd()

    def open(self, job: bytes, cores: int) -> "Tasks":
        """Gets ready for tasks that share a job, each of which takes so many cores."""
        most = max(_cores_of_nodes(self._ray), default=0)
        if 0 < most < cores:
            raise InputError(f"each task needs {cores} cores, and no node of the cluster has more than {most}")
        if most == 0:
            logging.getLogger("plyforge").warning("the Ray cluster has no cores yet; waiting for a node that has")
        task = self._ray.remote(num_cpus=cores, max_retries=_RETRIES)(_perform)
        shared = {"job": self._ray.put(job), "callbacks": self._callbacks, "games": self._games, "folder": self._folder}
        return Tasks(self._ray, task, shared, cores)


def _cores_of_nodes(ray: Any) -> list[int]:
    return [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]


class Tasks:
    """The tasks of one job."""

    def __init__(self, ray: Any, task: Any, shared: dict[str, Any], cores: int) -> None:
        self._ray, self._task, self._shared, self._cores = ray, task, shared, cores
        self._pending: list[Any] = []
        self._slots, self._counted = 0, -float("inf")

    def slots(self) -> int:
        """How many can run at once."""
        if time.monotonic() - self._counted > _RECOUNT:
            self._slots = sum(cores // self._cores for cores in _cores_of_nodes(self._ray))
            self._counted = time.monotonic()
        return self._slots

    def submit(self, part: bytes) -> None:
        """Starts one."""
        self._pending.append(self._task.remote(part=part, **self._shared))

    def wait(self) -> list[bytes]:
        """Waits a moment, and gives the replies that have come."""
        ray = self._ray
        if not self._pending or not ray.wait(self._pending, timeout=_WAIT)[0]:
            return []
        ready, self._pending = ray.wait(self._pending, num_returns=len(self._pending), timeout=0)
        try:
            return list(ray.get(ready))
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, PlyforgeError):
                raise error.cause from None
            # A function's own exception, which Ray has given its traceback on the worker.
            raise
        except ray.exceptions.RayError as error:
            raise PlyforgeError(f"the Ray cluster has failed: {error}") from error

    def cancel(self) -> None:
        """Stops those that are left."""
        while self._pending:
            self._ray.cancel(self._pending.pop())
