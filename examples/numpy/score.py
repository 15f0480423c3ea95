"""Scores a gomoku position from an evoku export, with NumPy alone. See docs/networks.md.

Usage: python score.py EXPORT.json MOVE...

A board is indexed [row, column] from a1. It holds 1 for the stones of the side to move, -1 for
the waiting side's and 0 for empty cells.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Tensors = dict[str, Array]

# The 16 classes of a line, in the order of `shape_values`. Each is the most own stones in five
# unblocked cells, and the number of four-cell frames with both ends empty that hold as many.
SHAPES = [(0, 0), (1, 0), (1, 1), (1, 2), (1, 3), (1, 4), (2, 0), (2, 1)]
SHAPES += [(2, 2), (2, 3), (3, 0), (3, 1), (3, 2), (4, 0), (4, 1), (5, 0)]

# The number of each pair of rays that holds a stone, in the order of `pattern_vectors`.
RAY_PAIRS = [(high, low) for high in range(1, 32) for low in range(1, high + 1)]
STONE_PAIRS = [pair for pair in RAY_PAIRS if max(map(int.bit_count, pair)) > 1]
PATTERNS = {pair: number for number, pair in enumerate(STONE_PAIRS, start=1)}


def board_score(t: Tensors, board: Array) -> float:
    sums = t["hidden_weights"] @ board.ravel() + t["hidden_biases"]
    return float(t["output_weights"] @ (1 / (1 + np.exp(-sums))) + t["output_bias"][0])


def stones_score(t: Tensors, board: Array) -> float:
    score = 0.0
    for side, feed in (1, "mover_feed"), (-1, "waiting_feed"):
        own, opposing, wall, centre, factor = t[feed]
        cells = own * (board == side) + opposing * (board == -side)
        padded = np.pad(cells, 7, constant_values=wall)
        for row, column in np.argwhere(board == side):
            window = padded[row : row + 15, column : column + 15].copy()
            window[7, 7] = centre
            score += side * factor * board_score(t, window)
    return score


def window_score(t: Tensors, board: Array) -> float:
    counts = [1, np.sum(board == 1), np.sum(board == -1)]
    return stones_score(t, board) + float(t["score_biases"] @ counts)


def shape(line: list[float]) -> int:
    """The class of nine cells: 1 is an own stone, -1 a blocker, and the middle is the new stone."""
    line = [*line[:4], 1, *line[5:]]
    stones = max((sum(line[i : i + 5]) for i in range(5) if -1 not in line[i : i + 5]), default=0)
    frames = [line[i + 1 : i + 5] for i in range(4) if line[i] == line[i + 5] == 0]
    return SHAPES.index((int(stones), sum(-1 not in f and sum(f) == stones for f in frames)))


def patterns_score(t: Tensors, board: Array) -> float:
    score, steps = 0.0, np.arange(-4, 5)
    for head, side in (0, 1), (1, -1):
        padded = np.pad(side * board, 4, constant_values=-1)
        for row, column in np.argwhere(board == 0) + 4:
            directions = (0, 1), (1, 0), (1, 1), (1, -1)
            lines = [padded[row + up * steps, column + right * steps] for up, right in directions]
            values = [t["shape_values"][head, :, shape(line.tolist())] for line in lines]
            units = np.sum([a * b for a, b in itertools.combinations(values, 2)], axis=0)
            units[0] = sum(value[0] for value in values)
            output = np.clip(t["output_weights"][head] @ units, -16384, 16384)
            score += side * np.round(64 * output) / 64
    return score


def ray(cells: Array) -> int:
    """Four cells, nearest first, in binary: a 1 for each own stone, and one more at the end."""
    length = [*cells, -1].index(-1)
    return sum(1 << i for i in range(length) if cells[i] == 1) + (1 << length)


def pattern_sums(t: Tensors, board: Array) -> Array:
    """For each empty cell, row by row, the sum of its eight pattern vectors."""
    ways = np.arange(1, 5), -np.arange(1, 5)
    empty_cells = np.argwhere(board == 0) + 4
    sums = np.zeros((len(empty_cells), t["pattern_vectors"].shape[2]))
    for role, side in enumerate((1, -1)):
        padded = np.pad(side * board, 4, constant_values=-1)
        for cell, (row, column) in enumerate(empty_cells):
            for up, right in (0, 1), (1, 0), (1, 1), (1, -1):
                rays = [ray(padded[row + up * way, column + right * way]) for way in ways]
                sums[cell] += t["pattern_vectors"][PATTERNS.get((max(rays), min(rays)), 0), role]
    return sums


def lines_score(t: Tensors, board: Array) -> float:
    pooled = np.maximum(pattern_sums(t, board) + t["cell_biases"], 0).sum(axis=0)
    hidden = np.maximum(t["hidden_weights"] @ pooled + t["hidden_biases"], 0)
    return float(t["linear_weights"] @ pooled + t["output_weights"] @ hidden + t["output_bias"][0])


def regions_score(t: Tensors, board: Array) -> float:
    """Under renju, each of the two biases with three rows also gains its row for the mover."""
    cells = np.clip(pattern_sums(t, board) + t["cell_biases"][0], 0, 4) ** 2 / 2
    across = 5 if len(board) <= 15 else 7
    rows, columns = (2 * np.argwhere(board == 0).T + 1) * across // (2 * len(board))
    blocks = np.zeros((across, across, 32))
    np.add.at(blocks, (rows, columns), cells[:, :32] - cells[:, 32:])
    sums = blocks[:-1, :-1] + blocks[:-1, 1:] + blocks[1:, :-1] + blocks[1:, 1:]
    regions = np.maximum(sums / 2 + t["region_biases"], 0)
    inputs = np.concatenate([cells.sum(axis=0) / 16, regions.sum(axis=(0, 1)) / 8])
    first = np.maximum(inputs @ t["first_weights"] + t["first_biases"][0], 0)
    second = np.maximum(first @ t["second_weights"] + t["second_biases"], 0)
    everything = np.concatenate([inputs, first, second])
    return float(everything @ t["output_weights"] + t["output_bias"][0])


SCORERS = {
    "board": board_score,
    "stones": stones_score,
    "window": window_score,
    "free-window": window_score,
    "patterns": patterns_score,
    "lines": lines_score,
    "regions": regions_score,
}


def board_after(moves: list[str], size: int) -> Array:
    """Plays moves such as h8. Each flips the signs, so that the side to move is always 1."""
    board = np.zeros((size, size))
    for move in moves:
        row = int(move[1:]) - 1
        column = ord(move[0].lower()) - ord("a")
        board[row, column] = 1
        board = -board
    return board


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    export = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    tensors = {name: np.array(values) for name, values in export["tensors"].items()}
    position = board_after(sys.argv[2:], export["board"]["size"])
    print(f"{SCORERS[export['network']['kind']](tensors, position):+.4f}")
