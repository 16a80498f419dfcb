"""The module beside the classroom bot."""


def captures(board, colour, column, row, across, down):
    squares = [(column + step * across, row + step * down) for step in range(1, len(board))]
    line = "".join(str(board[y][x]) for x, y in squares if 0 <= x < len(board) and 0 <= y < len(board))
    return line.startswith(str(3 - colour)) and line.lstrip(str(3 - colour)).startswith(str(colour))


def legal_moves(board, colour):
    steps = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]
    empty = [(x, y) for y, row in enumerate(board) for x, square in enumerate(row) if square == 0]
    return [square for square in empty if any(captures(board, colour, *square, *step) for step in steps)]
