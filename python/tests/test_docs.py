"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import plyforge
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [str(path.relative_to(ROOT)) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])]
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/games"])

# These build or measure the whole project.
NOT_RUN = ("cargo ", "scripts/", "bench/")
# Other people's programs, without which an example is passed over.
PROGRAMS = ["stockfish", "gtp-rhino", "gnubg", "curl"]
# A server's address, or a line of progress, which only work of some seconds gives. Such work is then stopped.
IS_UNDER_WAY = re.compile(r"http://127\.0\.0\.1:\d+|(^|, )\d+ s$")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def commands(page):
    lines = re.sub(r"\\\n|(?<=\|)\n", " ", "".join(blocks(page, "sh"))).splitlines()
    return [re.sub(r"\s+#.*", "", line) for line in lines if not line.startswith(NOT_RUN)]


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def bring_files(page, command):
    """Makes the files that the reader of a command is taken to have."""

    def records(game, moves, format):
        return plyforge.format_records([plyforge.Game(game).state(moves=moves)] * 3, format)

    def bots(protocol):
        for name in ("ann", "bo"):
            engine = f'["plyforge", "engine", "{game}", "--protocol={protocol}", "--player=greedy"]'
            write(f"class/{name}.py", f"import os\nos.execvp('plyforge', {engine})\n")
        write("class/broken.py", "def oops(:\n")

    game = "backgammon" if "mat" in command else "connect4" if "connect4" in command else "othello:passes=no"
    wthor = bytes(
        [20, 26, 1, 1, 1, 0, 0, 0, 0, 0, 232, 7, 8, 0, 22, 0, 0, 0, 0, 0, 0, 0, 30, 30, 56, 64, 33, *[0] * 57]
    )
    files = {
        "endgames.obf": lambda name: write(name, "X" * 30 + "O" * 30 + "---- X\n"),
        "games.pdn": lambda name: write(name, records("draughts", "32-28 19-23", "pdn")),
        "games.pgn": lambda name: write(name, records("othello", "f5d6c3", "pgn")),
        "club.mat": lambda name: write(name, records("backgammon", "31, 8/5 6/5", "mat")),
        "game-1.txt": lambda name: write(name, '[Game "othello"]\nf5 d6\n'),
        "table.txt": lambda name: write(name, "1 2 3 4 4 3 2 1\n" * 8),
        "WTH_2024.wtb": lambda name: [write(name, wthor), write("a.jou", bytes(16) + b"Some Player" + bytes(9))],
        "wthor": lambda name: write(f"{name}/2024.wtb", wthor),
        "cup.toml": lambda name: write(name, blocks(page, "toml")[0]),
        "class": lambda name: bots("shape" if "shape" in command else "plyforge"),
        "examples": lambda name: shutil.copytree(ROOT / name, name),
    }
    # Other commands make these themselves.
    if re.match("plyforge (serve|report|review)", command):
        files["friendly.txt"] = lambda name: write(name, "445")
        files["cup.db"] = lambda name: plyforge.match(game, "random", "random", games=4, db=name)
        files["runs/kimble-td"] = lambda name: plyforge.train("kimble", games=16, trials=4)
        files["bot.py"] = lambda name: subprocess.run([sys.executable, "-m", "plyforge", "new-bot", game], check=True)
    for name, make in files.items():
        if re.search(rf"[ '=]{name}\b", command) and not os.path.exists(name):
            make(name)


def start(command):
    command = re.sub(r"^plyforge( serve|$)", "plyforge serve --no-open --port 0", command)
    return subprocess.Popen(
        ["bash", "-o", "pipefail", "-c", command],
        env={**os.environ, "PATH": PATH, "TASK": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run(command):
    said, is_stopped = [], False
    with start(command) as process:
        for line in process.stdout:
            said.append(line)
            if IS_UNDER_WAY.search(line) and not is_stopped:
                is_stopped = True
                os.killpg(process.pid, signal.SIGINT)
    errors = [line for line in said if line.startswith("error") or "panicked" in line]
    assert not errors and process.returncode in ((0, 1, -signal.SIGINT) if is_stopped else (0,)), (command, said[-20:])
    return "".join(said)


def ask_a_server(command):
    with start("plyforge serve") as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
            run(command.replace("curl localhost:7593", f"curl --silent --fail --noproxy '*' {address}"))
        finally:
            os.killpg(server.pid, signal.SIGINT)


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a Unix shell")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_run(page):
    for command in commands(page):
        if all(shutil.which(program, path=PATH) for program in PROGRAMS if program in command):
            bring_files(page, command)
            ask_a_server(command) if command.startswith("curl") else run(command)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_runs(page):
    done = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "-c", "".join(blocks(page, "python"))], check=False
    )
    assert done.returncode == 0


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text(encoding="utf-8")):
        file = (ROOT / page).parent / target if target else ROOT / page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings], (target, anchor)
