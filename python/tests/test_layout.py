"""No source file depends on itself through others. Run this file to list the imports that form each cycle."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
ITEM = re.compile(
    r"^(?:pub(?:\(\w+\))? )?(?:(?:const |unsafe |async )*fn|struct|enum|trait|type|const|static|macro_rules!) (\w+)",
    re.MULTILINE,
)


def code(path):
    return re.sub(r"//.*", "", path.read_text(encoding="utf-8").split("#[cfg(test)]")[0])


def expand(tree):
    """The paths of a `use` tree."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(group[1] + name.strip() for name in group[2].split(",") if name.strip())
        tree = tree[: group.start()] + paths + tree[group.end() :]
    return [path.strip().split(" as ")[0].split("::") for path in tree.split(",")]


def rust_imports(source):
    """For each file of a crate, the files whose items it names. Declaring or re-exporting a module is no import."""
    files = {}
    for path in source.rglob("*.rs"):
        files[tuple(part for part in path.relative_to(source).with_suffix("").parts if part not in ("lib", "mod"))] = (
            path
        )
    texts = {module: code(path) for module, path in files.items()}
    items = {module: set(ITEM.findall(text)) for module, text in texts.items()}
    use = re.compile(r"^\s*(pub(?:\(\w+\))? )?use ([^;]+);", re.MULTILINE)
    uses = {module: [path for _, tree in use.findall(text) for path in expand(tree)] for module, text in texts.items()}

    def resolve(module, path):
        name, *rest = path
        parent = {"crate": (), "self": module, "super": module[:-1]}.get(name, (*module, name))
        if parent in files:
            return resolve(parent, rest) if rest else None
        if name in items[module]:
            return module
        return next(
            (resolve(module, used + rest) for used in uses[module] if used[-1] == name and used[0] != name), None
        )

    imports = {}
    for module, text in texts.items():
        paths = [name.split("::") for name in re.findall(r"(?<![\w:.])\w+(?:::\w+)*", use.sub("", text))]
        imported = {path[-1] for path in uses[module]}
        named = [path for path in paths if len(path) > 1 or path[0] in imported]
        found = {(resolve(module, path), "::".join(path[:2])) for path in named}
        imports[files[module]] = {(files[target], name) for target, name in found if target not in (None, module)}
    return imports


def script_imports(paths, pattern, target):
    return {
        path: {
            (target(path, name), name) for name in re.findall(pattern, path.read_text(encoding="utf-8"), re.MULTILINE)
        }
        for path in paths
    }


def cycles(imports):
    """The imports that lie on a cycle."""

    def reach(path):
        seen, waiting = set(), [path]
        while waiting:
            new = {target for target, _ in imports.get(waiting.pop(), ())} - seen
            seen |= new
            waiting += new
        return seen

    reached = {path: reach(path) for path in imports}
    found = {}
    for path, targets in imports.items():
        for target, name in targets:
            if path in reached.get(target, ()):
                found.setdefault((path, target), set()).add(name.split("::")[0] if name[0].isupper() else name)
    return sorted(f"{a.relative_to(ROOT)} -> {b.name}: {' '.join(sorted(names))}" for (a, b), names in found.items())


def all_imports():
    imports = {}
    for root in [*ROOT.glob("crates/**/src/lib.rs"), ROOT / "python/src/lib.rs"]:
        imports |= rust_imports(root.parent)
    page, package = (ROOT / "crates/server/web").rglob("*.js"), (ROOT / "python/plyforge").glob("*.py")
    imports |= script_imports(page, r"from ['\"](\..*)['\"];", lambda path, name: (path.parent / name).resolve())
    imports |= script_imports(package, r"^from \.(\w+) import", lambda path, name: path.with_stem(name))
    return imports


def test_a_cycle_through_a_reexport_is_found(tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "ROOT", tmp_path)
    (tmp_path / "lib.rs").write_text("mod a;\nmod b;\npub use a::A;\n")
    (tmp_path / "a.rs").write_text("use crate::b::{self, B};\npub struct A(B);\n")
    (tmp_path / "b.rs").write_text("use crate::A;\npub struct B(Box<A>);\n")
    assert cycles(rust_imports(tmp_path)) == ["a.rs -> b.rs: B", "b.rs -> a.rs: A"]


def test_no_source_file_is_on_a_cycle():
    assert cycles(all_imports()) == []


if __name__ == "__main__":
    print("\n".join(cycles(all_imports())))
