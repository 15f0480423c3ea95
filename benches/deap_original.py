"""The work of `evoku train original`, as a user would assemble it from NumPy and DEAP.

It has the same network, search, knock-out and operators, scores all of a node's candidate moves in
one matrix product, and plays on every core. It then runs evoku and prints the ratio.

    python benches/deap_original.py target/release/evoku
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from multiprocessing import Pool

# The processes already fill the cores, and these matrices are too small for threads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from deap import base, tools
from numpy.typing import NDArray

SIZE, CELLS, HIDDEN = 15, 225, 10
GENES = (CELLS + 2) * HIDDEN + 1
POPULATION, GENERATIONS, DEPTH, BEAM = 100, 33, 2, 8
WIN = 1e9

Floats = NDArray[np.float32]
Genome = list[float]

# Every run of five cells, the runs through each cell, and the cells within two steps of it.
FIVES = np.array(
    [
        [(row + step * down) * SIZE + column + step * right for step in range(5)]
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
        for row in range(SIZE - 4 * down)
        for column in range(SIZE)
        if 0 <= column + 4 * right < SIZE
    ]
)
THROUGH = np.array([np.equal(FIVES, cell).any(axis=1) for cell in range(CELLS)], np.int8)
ROWS, COLUMNS = np.divmod(np.arange(CELLS), SIZE)
NEAR = (abs(ROWS[:, None] - ROWS) <= 2) & (abs(COLUMNS[:, None] - COLUMNS) <= 2)


class Network:
    def __init__(self, genome: Genome) -> None:
        units = np.array(genome[:-1], np.float32).reshape(HIDDEN, CELLS + 2)
        self.weights = units[:, :CELLS].T.copy()
        self.biases, self.outputs, self.bias = units[:, CELLS], units[:, CELLS + 1], genome[-1]

    def __call__(self, boards: Floats) -> Floats:
        sums = boards @ self.weights + self.biases
        return np.asarray((0.5 + 0.5 * np.tanh(0.5 * sums)) @ self.outputs + self.bias, np.float32)


class Board:
    """Stones are 1 and -1. `sums` follows the runs of five, and `near` the candidates."""

    def __init__(self) -> None:
        self.cells = np.zeros(CELLS, np.float32)
        self.sums = np.zeros(len(FIVES), np.int8)
        self.near = np.zeros(CELLS, np.bool_)

    def after(self, cell: int, side: int) -> "Board":
        board = Board.__new__(Board)
        board.cells = self.cells.copy()
        board.cells[cell] = side
        board.sums = self.sums + side * THROUGH[cell]
        board.near = self.near | NEAR[cell]
        return board

    def gaps(self, side: int, stones: int) -> list[list[int]]:
        """The empty cells of each run that holds this many of a side's stones and no others."""
        runs = FIVES[self.sums == side * stones]
        if not len(runs):
            return []
        empties = (run[self.cells[run] == 0].tolist() for run in runs)
        return [empty for empty in empties if len(empty) == 5 - stones]

    def double_maker(self, side: int) -> int | None:
        """A cell that leaves two others which would each complete a five."""
        partners: dict[int, int] = {}
        for a, b in self.gaps(side, 3):
            for cell, other in [(a, b), (b, a)]:
                if partners.setdefault(cell, other) != other:
                    return cell
        return None


def search(
    network: Network, board: Board, side: int, root: int, depth: int, alpha: float, beta: float
) -> tuple[float, int]:
    """Negamax with alpha-beta, a beam and evoku's two rules of gomoku."""
    if depth == 0:
        return side * root * float(network(root * board.cells)), -1
    if fives := board.gaps(side, 4):
        return WIN + depth, fives[0][0]
    if blocks := board.gaps(-side, 4):
        moves = blocks[0]
    elif (cell := board.double_maker(side)) is not None:
        return WIN + depth - 2, cell
    else:
        cells = np.flatnonzero(board.near & (board.cells == 0))
        if not len(cells):
            return 0.0, CELLS // 2
        boards = np.tile(root * board.cells, (len(cells), 1))
        boards[np.arange(len(cells)), cells] = side * root
        scores = side * root * network(boards)
        if depth == 1:
            return float(scores.max()), int(cells[scores.argmax()])
        moves = cells[np.argsort(-scores, kind="stable")[:BEAM]].tolist()
    best = (-np.inf, -1)
    for move in moves:
        child = board.after(move, side)
        score = -search(network, child, -side, root, depth - 1, -beta, -max(alpha, best[0]))[0]
        if score > best[0]:
            best = (score, move)
        if score >= beta:
            break
    return best


def play(first: Network, second: Network) -> tuple[int, int]:
    """The winning side or 0, and the number of moves."""
    board, side = Board(), 1
    for moves in range(1, CELLS + 1):
        network = first if side == 1 else second
        board = board.after(search(network, board, side, side, DEPTH, -np.inf, np.inf)[1], side)
        if (board.sums == 5 * side).any():
            return side, moves
        side = -side
    return 0, CELLS


def meet(pair: tuple[Genome, Genome]) -> tuple[bool, int]:
    """Whether the first goes through after a game with each colour, and their moves."""
    a, b = map(Network, pair)
    (first, first_moves), (second, second_moves) = play(a, b), play(b, a)
    lead = (first - second, second * second_moves - first * first_moves)
    return lead >= (0, 0), first_moves + second_moves


def evolve() -> int:
    """Runs every generation, and returns the moves played."""
    toolbox = base.Toolbox()
    toolbox.register("genome", tools.initRepeat, list, lambda: random.gauss(0, 1), GENES)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.3, indpb=0.3)
    population = [toolbox.genome() for _ in range(POPULATION)]
    moves = 0
    with Pool() as pool:
        for _ in range(GENERATIONS):
            alive, rounds = random.sample(population, POPULATION), []
            while len(alive) > 1:
                pairs = list(zip(alive[::2], alive[1::2], strict=False))
                results = pool.map(meet, pairs)
                moves += sum(count for _, count in results)
                winners = [pair[not wins] for pair, (wins, _) in zip(pairs, results, strict=True)]
                alive = alive[2 * len(pairs) :] + winners
                rounds.append(alive)
            parents = rounds[0]
            couples = (map(list, tools.selRandom(parents, 2)) for _ in parents)
            population = parents + [toolbox.mutate(toolbox.mate(*two)[0])[0] for two in couples]
    return moves


def evoku_rate(program: str, seed: int) -> float:
    """Moves a second of the whole command, with its files and report."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "train", "original", "--seed", str(seed), "--out", folder, "--json"]
        began = time.perf_counter()
        output = subprocess.run(command, capture_output=True, check=True).stdout
        return float(json.loads(output)["moves"] / (time.perf_counter() - began))


def main() -> None:
    random.seed(1)
    began = time.perf_counter()
    python = evolve() / (time.perf_counter() - began)
    evoku = float(np.median([evoku_rate(sys.argv[1], seed) for seed in range(1, 6)]))
    print(f"Moves a second on {os.cpu_count()} cores")
    print(f"  {evoku:.0f} evoku, {python:.0f} NumPy and DEAP: {evoku / python:.1f}×")


if __name__ == "__main__":
    main()
