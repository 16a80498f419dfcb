"""What the package raises and warns of."""


class PlyforgeError(Exception):
    """The work has failed. The message is the one that the command would give."""

    __module__ = "plyforge"


class InputError(PlyforgeError, ValueError):
    """Something that was given is wrong: a spec, a position, a move, an option or a file."""

    __module__ = "plyforge"


class RulesError(InputError):
    """A game's `Rules` have raised an exception, which is this one's cause, or have broken a law."""

    __module__ = "plyforge"


class PlyforgeWarning(UserWarning):
    """Something that does not stop the work."""

    __module__ = "plyforge"
