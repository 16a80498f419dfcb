"""Puts the page, the WebAssembly programs, the weights and the endgame tables together. scripts/site runs it."""

import argparse
import base64
import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "crates/server/web"
# A static host may send no headers of ours. The workers come from files, and so are not bound by this.
POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'"
# The tables that the command would build when it first wanted them.
DRAUGHTS_PIECES = 4
# The line of the service worker that lists the site's files.
BUILD = re.compile(r"^const BUILD = (.*);", re.MULTILINE)


def read_catalogue(binary: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as nothing:
        words = [str(binary), "serve", "--port=0", "--no-open", "--json", f"--tournaments={nothing}"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = json.loads(server.stdout.readline())["url"]
                without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                catalogue: dict[str, Any] = json.load(without_proxy.open(f"{url}api/v1/catalogue"))
            finally:
                server.terminate()
    return catalogue


def build_tables(binary: Path, rules: str) -> dict[str, Path]:
    """The small tables of one rule set of draughts, by the names that a program asks for."""
    cache = ROOT / "target/wasm/tables"
    words = [str(binary), "tables", "build", f"draughts:rules={rules}", f"--pieces={DRAUGHTS_PIECES}", "--json"]
    subprocess.run(words, env={**os.environ, "PLYFORGE_CACHE": str(cache)}, check=True, stdout=subprocess.DEVNULL)
    return {f"tables/draughts-{rules}/{path.name}": path for path in (cache / f"draughts-{rules}").glob("*.table")}


def integrity(content: bytes) -> str:
    """The hash by which a browser checks a download."""
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


class Packs:
    """The downloads. Each is compressed here, since a host may not, and has its hash in its name."""

    def __init__(self, site: Path) -> None:
        self.site = site
        self.files: dict[str, tuple[str, int, int]] = {}
        self.packs: dict[str, dict[str, object]] = {}
        (site / "packs").mkdir()

    def add(self, game: str, rules: str | None, label: str, files: dict[str, Path]) -> None:
        contents = {name: files[name].read_bytes() for name in sorted(files)}
        compressed = gzip.compress(b"".join(contents.values()), mtime=0)
        # A host would unpack a file that ended in .gz on its way to the browser.
        pack = f"packs/{game}-{label}-{hashlib.sha256(compressed).hexdigest()[:16]}.bin"
        (self.site / pack).write_bytes(compressed)
        self.packs[pack] = {"bytes": len(compressed), "integrity": integrity(compressed), "game": game, "rules": rules}
        start = 0
        for name, content in contents.items():
            self.files[name] = (pack, start, start + len(content))
            start += len(content)


def add_downloads(packs: Packs, binary: Path, programs: Path, catalogue: dict[str, Any]) -> None:
    for program in sorted(programs.glob("*.wasm")):
        packs.add(program.stem, None, "program", {program.name: program})
    for game in catalogue["games"]:
        crate = ROOT / "crates/games" / game["name"]
        rule_sets = [value for option in game["options"] if option["name"] == "rules" for value in option["values"]]
        for path in sorted(crate.rglob("*.safetensors")):
            rules = next((rules for rules in rule_sets if path.name.startswith(rules)), None)
            name = f"plyforge-{game['name']}/{path.relative_to(crate).as_posix()}"
            packs.add(game["name"], rules, path.stem, {name: path})
        if game["name"] == "draughts":
            for rules in rule_sets:
                packs.add("draughts", rules, f"{rules}-tables", build_tables(binary, rules))


def add_service_worker(site: Path, packs: list[str]) -> None:
    source = site / "site/service-worker.js"
    script = source.read_text(encoding="utf-8")
    source.unlink()
    hashes = {
        path.relative_to(site).as_posix(): integrity(path.read_bytes())
        for path in sorted(site.rglob("*"))
        if path.is_file()
    }
    build = {
        "version": hashlib.sha256(json.dumps(hashes).encode()).hexdigest()[:16],
        "page": {path: digest for path, digest in hashes.items() if path not in packs},
        "packs": {path: hashes[path] for path in packs},
    }
    script = BUILD.sub(lambda _: f"const BUILD = {json.dumps(build)};", script)
    (site / "service-worker.js").write_text(script, encoding="utf-8")


def assemble(binary: Path, programs: Path, site: Path) -> None:
    shutil.copytree(PAGE, site, ignore=shutil.ignore_patterns("types.js"))
    for licence in ROOT.glob("LICENSE*"):
        shutil.copy(licence, site / f"{licence.name}.txt")
    index = (site / "index.html").read_text(encoding="utf-8").replace("<html ", "<html data-site ")
    index = index.replace("<title>", f'<meta http-equiv="Content-Security-Policy" content="{POLICY}" />\n    <title>')
    (site / "index.html").write_text(index, encoding="utf-8")
    catalogue, packs = read_catalogue(binary), Packs(site)
    add_downloads(packs, binary, programs, catalogue)
    manifest = {"catalogue": catalogue, "files": packs.files, "packs": packs.packs}
    (site / "site.json").write_text(json.dumps(manifest, separators=(",", ":")), encoding="utf-8")
    add_service_worker(site, list(packs.packs))


def is_replaceable(folder: Path) -> bool:
    """Whether a folder is empty, or holds nothing but an earlier site."""
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    worker = folder / "service-worker.js"
    found = BUILD.search(worker.read_text(encoding="utf-8")) if worker.is_file() else None
    build = json.loads(found[1]) if found else None
    return files <= ({worker.name, *build["page"], *build["packs"]} if build else set())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["binary", "programs", "out"]:
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    out: Path = arguments.out.resolve()
    if out.exists() and not (out.is_dir() and is_replaceable(out)):
        parser.exit(1, f"{out} holds files that are not the site's; name a new folder\n")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as draft:
        assemble(arguments.binary.resolve(), arguments.programs, Path(draft, "site"))
        if out.exists():
            shutil.rmtree(out)
        Path(draft, "site").rename(out)
    print(f"The site is in {out}")


if __name__ == "__main__":
    main()
