#!/usr/bin/env python3
"""A Ray cluster of two nodes on one machine, for the tests and the benchmark. Nothing that it sends leaves the machine.

As a program, it runs a command where such a cluster may be started: in a network namespace that has only loopback.
"""

import contextlib
import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

HOST = "127.0.0.1"
_MARK = "PLYFORGE_LOOPBACK_ONLY"
_RAY = str(Path(sys.executable).with_name("ray"))
_SET_FLAGS, _UP = 0x8914, 1


def is_isolated() -> bool:
    """Whether this process was started by this program, and has no route to anywhere."""
    return _MARK in os.environ and not Path("/proc/self/net/route").read_text().splitlines()[1:]


class TwoNodes:
    """A head and a second node, with a core each, closed by a token as in docs/cluster.md."""

    address = f"{HOST}:6379"

    def __init__(self, home: Path) -> None:
        # Without this file, the head asks the clouds' metadata addresses who it is.
        (home / "ray_bootstrap_config.yaml").write_text("cluster_name: tests\n")
        self.environment = {
            "HOME": str(home),
            "RAY_AUTH_MODE": "token",
            "RAY_TMPDIR": str(home),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_health_check_period_ms": "500",
            "RAY_health_check_initial_delay_ms": "1000",
        }
        self.nodes: list[subprocess.Popen[bytes]] = []
        self._home = home
        generate = [_RAY, "get-auth-token", "--generate"]
        subprocess.run(generate, env={**os.environ, **self.environment}, check=True, capture_output=True)
        (home / ".ray" / "auth_token").chmod(0o600)

    def start_node(self) -> None:
        """Starts the head, or after that another node."""
        role = [f"--address={self.address}"] if self.nodes else ["--head", "--port=6379", "--include-dashboard=false"]
        options = [f"--node-ip-address={HOST}", "--num-cpus=1", "--num-gpus=0", "--object-store-memory=100000000"]
        # As with `ray start &` in a script, the node and its workers begin with Ctrl-C ignored.
        deaf = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
        command = [*deaf, _RAY, "start", *role, *options, "--disable-usage-stats", "--block"]
        log = self._home / f"node-{time.monotonic_ns()}.log"
        with log.open("w") as output:
            environment = {**os.environ, **self.environment, "PYTHONUNBUFFERED": "1"}
            node = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
        self.nodes.append(node)
        deadline = time.monotonic() + 300
        while "Ray runtime started" not in log.read_text():
            if node.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Ray did not start:\n{log.read_text()}")
            time.sleep(0.1)

    def kill_node(self) -> None:
        """Kills the newest node with all its workers, as a power cut would."""
        node = self.nodes.pop()
        for status in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.getsid(int(status.name)) == node.pid:
                    os.kill(int(status.name), signal.SIGKILL)
        node.wait()


@contextlib.contextmanager
def two_nodes() -> Iterator[TwoNodes]:
    """The running cluster. Whatever joins it needs its `environment`."""
    if not is_isolated():
        raise RuntimeError(f"Ray is only started under {Path(__file__).name}")
    # The paths of Ray's sockets have to be short.
    with tempfile.TemporaryDirectory(prefix="r", dir="/tmp", ignore_cleanup_errors=True) as home:
        cluster = TwoNodes(Path(home))
        try:
            cluster.start_node()
            cluster.start_node()
            yield cluster
        finally:
            while cluster.nodes:
                cluster.kill_node()


def main() -> None:
    """Enters the namespace, brings loopback up, and becomes the command."""
    if _MARK not in os.environ:
        os.environ[_MARK] = "1"
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv])
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    os.execvp(sys.argv[1], sys.argv[1:])


if __name__ == "__main__":
    main()
