"""A bot that shakes hands, and then does the wrong thing that its argument names."""

import json
import os
import subprocess
import sys
import time


def misbehave(fault, turn):
    if fault == "crash":
        raise ValueError("my last words")
    if fault == "signal":
        os.kill(os.getpid(), 11)
    if fault == "late":
        time.sleep(1)
    if fault == "lines":
        while True:
            print("\n" * 1000)
    if fault == "endless":
        while True:
            sys.stdout.write("x" * 1000)
    if fault == "rubbish":
        sys.stdout.buffer.write(b"\xff\x1b[2J thinking...\n")
    if fault == "illegal":
        return "99"
    if fault == "greedy":
        return str(len(bytearray(1 << 30)))
    if fault == "chatty":
        sys.stderr.write("hmm\n" * 100_000)
    if fault == "cores":
        raise ValueError(sorted(os.sched_getaffinity(0)))
    if fault in ("spawn", "spawn-and-hang"):
        # The grandchild leaves the process group, and its parent leaves it an orphan.
        script = "import subprocess; print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
        with open("pids", "a") as pids:
            subprocess.run([sys.executable, "-c", script], stdout=pids, check=True)
            print(os.getpid(), file=pids)
    if fault in ("hang", "spawn-and-hang"):
        time.sleep(600)
    return turn["moves"][0]


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}))
    if message["type"] == "turn":
        print(json.dumps({"move": misbehave(sys.argv[1], message)}))
