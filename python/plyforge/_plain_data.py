"""The data that a game's states and moves are made of: taking it apart, writing it, and reading it back."""

import ast
import dataclasses
import enum
import numbers
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

# The indices and keys that lead from a state to one of its parts.
Place: TypeAlias = tuple[int | str, ...]

_SETS = (set, frozenset)


class NotPlainData(TypeError):
    """A value has a part that cannot be written and read back."""


def _fields(value: Any) -> dict[str, Any] | None:
    """Those of a named tuple or a dataclass."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    if dataclasses.is_dataclass(value):
        return {it.name: getattr(value, it.name) for it in dataclasses.fields(value) if it.init and it.compare}
    return None


def write(value: Any) -> str:
    """The value as a Python expression, which is the same in every process."""
    kind = type(value)
    if kind is int or kind is str or kind is bool or kind is bytes or value is None:
        return repr(value)
    if kind is tuple:
        return f"({','.join(map(write, value))}{',' if len(value) == 1 else ''})"
    if kind is list:
        return f"[{','.join(map(write, value))}]"
    if kind is dict:
        return "{" + ",".join(f"{write(key)}:{write(item)}" for key, item in value.items()) + "}"
    if kind in _SETS:
        return f"{kind.__name__}([{','.join(sorted(map(write, value)))}])"
    if isinstance(value, enum.Enum):
        # A combination of flags is no member.
        is_member = value.name in kind.__members__
        return f"{kind.__name__}.{value.name}" if is_member else f"{kind.__name__}({write(value.value)})"
    if (fields := _fields(value)) is not None:
        return f"{kind.__name__}({','.join(f'{name}={write(item)}' for name, item in fields.items())})"
    if isinstance(value, numbers.Integral):
        return repr(int(value))
    if isinstance(value, numbers.Real):
        # Python has no other literal for infinity.
        return repr(float(value)).replace("inf", "1e999")
    raise NotPlainData(f"it holds an object of the class {kind.__name__}")


def read(text: str, classes: Iterable[type]) -> Any:
    """Reads what `write` writes. The text can call nothing but sets and these classes."""
    known: dict[str, Any] = {kind.__name__: kind for kind in (*_SETS, *classes)}

    def build(node: ast.expr | None) -> Any:
        match node:
            case ast.Tuple(elts=items):
                return tuple(map(build, items))
            case ast.List(elts=items):
                return list(map(build, items))
            case ast.Set(elts=items):
                return set(map(build, items))
            case ast.Dict(keys=keys, values=items):
                return dict(zip(map(build, keys), map(build, items), strict=True))
            case ast.Call(func=ast.Name(id=name), args=items, keywords=keywords) if name in known:
                return known[name](*map(build, items), **{str(it.arg): build(it.value) for it in keywords})
            case ast.Attribute(value=ast.Name(id=name), attr=member) if isinstance(known.get(name), enum.EnumMeta):
                return known[name][member]
            case ast.Constant() | ast.UnaryOp():
                return ast.literal_eval(node)
        raise ValueError("it is not plain data")

    return build(ast.parse(text.strip(), mode="eval").body)


def parts(value: Any) -> list[tuple[int | str, Any]] | None:
    """The parts of a container, each with its index or key. Equal containers give them in one order."""
    if isinstance(value, tuple | list):
        return list(enumerate(value))
    if isinstance(value, dict):
        return sorted(((write(key), item) for key, item in value.items()), key=lambda part: part[0])
    if isinstance(value, _SETS):
        return [(text, True) for text in sorted(map(write, value))]
    fields = _fields(value)
    return None if fields is None else list(fields.items())


def walk(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any, bool]]:
    """The value and everything inside it, each with its place and whether it is a container."""
    inner = None if type(value) is int else parts(value)
    yield place, value, inner is not None
    for key, part in inner or ():
        yield from walk(part, (*place, key))


def hashed_form(value: Any) -> Any:
    """What the native code hashes in place of a value that is no tuple, list, string or small integer."""
    if (inner := parts(value)) is not None:
        # Two classes may have the same fields. A set is equal to a frozenset.
        return "set" if isinstance(value, _SETS) else type(value).__name__, inner
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return write(value)


def classes_in(value: Any) -> set[type]:
    """The classes of the value and of all that it holds, with the members of its sets and the keys of its dicts."""
    inner = [part for _, part in parts(value) or ()]
    if isinstance(value, (dict, *_SETS)):
        inner += value
    return {type(value)}.union(*map(classes_in, inner))


def is_mutable(kind: Any) -> bool:
    """Whether the values of a class can be changed in place."""
    is_open = dataclasses.is_dataclass(kind) and not kind.__dataclass_params__.frozen  # type: ignore[union-attr]
    return is_open or kind in (list, dict, set)


def is_user_defined(kind: type) -> bool:
    """Whether `write` names the class."""
    return issubclass(kind, enum.Enum) or dataclasses.is_dataclass(kind) or hasattr(kind, "_asdict")


class Shape:
    """What sample states have in common, by which a typed position is checked before the rules see it."""

    def __init__(self, samples: Iterable[Any]) -> None:
        self._kinds: dict[Place, set[type]] = {}
        self._lengths: dict[Place, set[int]] = {}
        for sample in samples:
            for place, value, _ in walk(sample):
                self._kinds.setdefault(place, set()).add(self._kind(value))
                if isinstance(value, tuple | list | str):
                    self._lengths.setdefault(place, set()).add(len(value))

    @staticmethod
    def _kind(value: Any) -> type:
        return int if isinstance(value, numbers.Integral) else type(value)

    def misfit(self, state: Any) -> str | None:
        """How a state differs from all the samples, if it does. A place where they only have None may hold anything."""
        for place, value, _ in walk(state):
            where = "the state" + "".join(f"[{key}]" for key in place)
            kinds, lengths = self._kinds.get(place, {type(None)}), self._lengths.get(place, {0})
            if value is not None and kinds != {type(None)} and self._kind(value) not in kinds:
                return f"{where} has to be of the type {' or '.join(sorted(kind.__name__ for kind in kinds))}"
            has_one_length = len(lengths) == 1 and min(lengths) > 1
            if has_one_length and isinstance(value, tuple | list | str) and len(value) not in lengths:
                return f"{where} has to have a length of {min(lengths)}, not {len(value)}"
        return None
