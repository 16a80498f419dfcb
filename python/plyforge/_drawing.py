"""A board as a picture, for notebooks. Lengths are in squares, and nothing here knows a rule."""

import json
from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import Any, TypeAlias

Scene: TypeAlias = dict[str, Any]

_PIXELS = 40
_COLOURS = {
    "black": "#232428",
    "white": "#f8f6f0",
    "red": "#e23b32",
    "yellow": "#ffd02e",
    "blue": "#3d8bf2",
    "green": "#34b15c",
}
_GROUNDS = {
    "felt": "#1f7a4d",
    "rack": "#2456b8",
    "marks": "#f8f6f0",
    "ring": "#e9dcc6",
    "points": "#2c5d46",
    "cells": "none",
}
_SQUARES = {"light": "#ecd9b9", "dark": "#b58863"}
_CHESSMEN = dict(zip(["king", "queen", "rook", "bishop", "knight", "pawn"], "♚♛♜♝♞♟", strict=True))
_INK = "#e9dcc6"


def draw(scene_json: str, status: str) -> str:
    """The SVG of a scene, above a line that says whose turn it is."""
    scene = json.loads(scene_json)
    width, height = scene["width"] + 1.2, scene["height"] + 1.7
    dice = " ".join(str(die["face"]) for die in scene["dice"] if die["face"])
    caption = f"{status} Dice: {dice}" if dice else status
    shapes = [
        _shape("rect", x=-0.6, y=-0.6, width=width, height=height, rx=0.2, fill="#4b382a"),
        *_ground(scene),
        *_pieces(scene),
        *(_text(label, index + 0.5, scene["height"] + 0.25) for index, label in enumerate(scene["columns"])),
        *(_text(label, -0.28, index + 0.5) for index, label in enumerate(scene["rows"])),
        _text(caption, scene["width"] / 2, scene["height"] + 0.75, min(0.34, 1.7 * width / max(len(caption), 1))),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(caption)}" font-family="sans-serif" '
        f'width="{width * _PIXELS:.0f}" viewBox="-0.6 -0.6 {width:g} {height:g}">{"".join(shapes)}</svg>'
    )


def _shape(tag: str, content: str = "", **attributes: float | str) -> str:
    written = (
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else round(value, 3)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{''.join(written)}>{escape(content)}</{tag}>"


def _text(text: str, x: float, y: float, size: float = 0.3, fill: str = _INK, **more: float | str) -> str:
    # Browsers round a font size that is as small as a fraction of a square.
    place = f"translate({x:g} {y:g}) scale({size / 100:g})"
    return _shape("text", text, transform=place, y=35, font_size=100, text_anchor="middle", fill=fill, **more)


def _growth(spot: dict[str, Any], scene: Scene) -> int:
    """1 for a stack that grows downward, and -1 for one that grows upward."""
    return 1 if (spot["y"] < scene["height"] / 2) != (spot["kind"] == "bar") else -1


def _ground(scene: Scene) -> Iterator[str]:
    look = scene["look"]
    yield _shape("rect", width=scene["width"], height=scene["height"], fill=_GROUNDS.get(look, _SQUARES["light"]))
    for index, spot in enumerate(scene["spots"]):
        x, y, label = spot["x"], spot["y"], spot["label"]
        square = {"x": x - 0.5, "y": y - 0.5, "width": 1, "height": 1}
        if look == "points" and spot["kind"] in ("cube", "button"):
            if spot["kind"] == "cube" and label:
                yield _shape("rect", x=x - 0.4, y=y - 0.4, width=0.8, height=0.8, rx=0.12, fill="#fffdf8")
                yield _text(label, x, y, min(0.5, 1.1 / len(label)), "#232428")
        elif look == "points":
            way = _growth(spot, scene)
            if spot["kind"] == "point":
                corners = f"M{x - 0.48:g} {y - way / 2:g}h.96l-.48 {4.7 * way:g}z"
                yield _shape("path", d=corners, fill=_SQUARES["light" if index % 2 else "dark"])
            yield _text(label, x, y - 0.75 * way)
        elif look in ("rack", "ring"):
            rim = _COLOURS.get(spot["colour"], "#0004")
            yield _shape("circle", cx=x, cy=y, r=0.4, fill="#fffdf8", stroke=rim, stroke_width=0.07)
            yield _text(label, x, y, fill="#777")
        elif look == "cells":
            yield _shape("rect", "", **square, fill=_SQUARES["light"], stroke="#0006", stroke_width=0.03)
            yield _text(label, x, y, min(0.45, 1.5 / max(len(label), 1)), "#232428")
        elif look in _GROUNDS:
            yield _shape("rect", "", **square, fill="none", stroke="#0006", stroke_width=0.03)
        else:
            yield _shape("rect", "", **square, fill=_SQUARES.get(spot["kind"], "none"))
            yield _text(label, x - 0.35, y - 0.38, 0.2, "#fff")


def _pieces(scene: Scene) -> Iterator[str]:
    counts, drawn = Counter(piece["spot"] for piece in scene["pieces"]), Counter[int]()
    for piece in scene["pieces"]:
        spot, kind, colour = scene["spots"][piece["spot"]], piece["kind"], scene["colours"][piece["seat"]]
        lift = min(0.96, 4 / max(counts[piece["spot"]] - 1, 1)) * drawn[piece["spot"]] * _growth(spot, scene)
        drawn[piece["spot"]] += 1
        x, y, fill = spot["x"], spot["y"] + lift, _COLOURS[colour]
        contrast = "#b9bcc4" if colour == "black" else "#232428"
        if scene["look"] == "chess":
            # The selector asks for the letter, not the emoji.
            yield _text(_CHESSMEN[kind] + "\ufe0e", x, y, 0.9, fill, stroke="#000", stroke_width=2)
        elif kind == "mark":
            yield _text("XO"[piece["seat"]], x, y, 0.75, fill)
        else:
            radius = 0.46 if kind == "checker" else 0.39
            yield _shape("circle", cx=x, cy=y, r=radius, fill=fill, stroke=contrast, stroke_width=0.025)
            if kind == "king" or len(kind) == 1:
                yield _text("♛" if kind == "king" else kind, x, y, 0.45, contrast)
    for index in scene["alerts"]:
        spot = scene["spots"][index]
        yield _shape("circle", cx=spot["x"], cy=spot["y"], r=0.45, fill="none", stroke="#f80", stroke_width=0.07)
