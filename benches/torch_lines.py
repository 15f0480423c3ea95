"""The learning of the `lines` network in PyTorch on the CPU, timed beside evoku's.

Both sides start from the same weights and take Adam steps on the same batches, on one thread. The
script first checks that their losses agree, and then lets them take turns and prints the ratio.
PyTorch is given its batches ready-made, and its fused Adam.

    python benches/torch_lines.py [PATH_TO_THE_LEARNING_BENCH]
"""

import itertools
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# The channels and the batch size of each comparison.
CASES = [(16, 32), (32, 32), (32, 256)]
ROUNDS = 7
LEAST_SECONDS = 0.5
LOSS_TOLERANCE = 0.001
# Adam amplifies rounding differences, so later steps drift apart even if both sides are right.
COMPARED_STEPS = 8

# These follow src/games/gomoku/eval/lines, where features.rs explains the groups.
VECTORS = 2 * 481
POOL_SCALE = 1 / 16
RANK_LOSS_WEIGHT = 0.04
HEAD_RATE_FACTOR = 0.2
CANDIDATE_GROUPS = 9
GROUPS = 2 * CANDIDATE_GROUPS

Position = tuple[list[int], float]


@dataclass
class Batch:
    """Some positions' cells in one list. Cells with no vector that are no candidate are absent."""

    vectors: Tensor  # the indices of every cell's pattern vectors
    starts: Tensor  # for each cell, where its indices begin
    owners: Tensor  # for each cell, its position
    candidates: Tensor  # for each position, its candidate cells, padded to one length
    padding: Tensor  # 0 for a candidate, and minus infinity for padding
    chosen: Tensor  # for each position, the column of the move that the search chose
    targets: Tensor


def collate(positions: list[Position]) -> Batch:
    vectors: list[int] = []
    lengths: list[int] = []
    owners: list[int] = []
    candidates = []
    for number, (features, _) in enumerate(positions):
        sizes = features[1 : 1 + GROUPS]
        candidates.append(len(owners) + torch.arange(sum(sizes[:CANDIDATE_GROUPS])))
        vectors += features[1 + GROUPS :]
        owners += [number] * sum(sizes)
        for group, size in enumerate(sizes):
            lengths += [group % CANDIDATE_GROUPS] * size

    padded = torch.nn.utils.rnn.pad_sequence(candidates, batch_first=True, padding_value=-1)
    return Batch(
        vectors=torch.tensor(vectors),
        starts=torch.tensor([0, *itertools.accumulate(lengths[:-1])]),
        owners=torch.tensor(owners),
        candidates=padded.clamp(min=0),
        padding=torch.where(padded < 0, -math.inf, 0.0),
        chosen=torch.tensor([features[0] for features, _ in positions]),
        targets=torch.tensor([target for _, target in positions]),
    )


class Learner:
    def __init__(self, genes: list[float], channels: int, learning_rate: float) -> None:
        units = min(channels, 32)
        shapes = {
            "pattern_vectors": (VECTORS, channels),
            "cell_biases": (channels,),
            "rank_weights": (channels,),
            "linear_weights": (channels,),
            "hidden_weights": (channels, units),
            "hidden_biases": (units,),
            "output_weights": (units,),
            "output_bias": (1,),
        }
        parts = torch.tensor(genes).split([math.prod(shape) for shape in shapes.values()])
        self.weights = {
            name: part.reshape(shape).clone().requires_grad_()
            for (name, shape), part in zip(shapes.items(), parts, strict=True)
        }
        pattern_vectors, cell_biases, *head = self.weights.values()
        groups: list[dict[str, Any]] = [
            {"params": [pattern_vectors, cell_biases]},
            {"params": head, "lr": learning_rate * HEAD_RATE_FACTOR},
        ]
        self.optimiser = torch.optim.Adam(groups, learning_rate, fused=True)

    def loss(self, batch: Batch) -> Tensor:
        w = self.weights
        sums = functional.embedding_bag(
            batch.vectors, w["pattern_vectors"], batch.starts, mode="sum"
        )
        cells = sums.add_(w["cell_biases"]).relu_()

        pooled = cells.new_zeros(len(batch.targets), cells.shape[1])
        pooled = pooled.index_add_(0, batch.owners, cells) * POOL_SCALE
        hidden = torch.addmm(w["hidden_biases"], pooled, w["hidden_weights"]).relu_()
        values = pooled @ w["linear_weights"] + hidden @ w["output_weights"] + w["output_bias"]
        value_loss = functional.binary_cross_entropy_with_logits(values, batch.targets)

        ranks = (cells @ w["rank_weights"]).take(batch.candidates) + batch.padding
        return value_loss + RANK_LOSS_WEIGHT * functional.cross_entropy(ranks, batch.chosen)

    def step(self, batch: Batch) -> float:
        self.optimiser.zero_grad()
        loss = self.loss(batch)
        torch.autograd.backward(loss)
        self.optimiser.step()
        with torch.no_grad():
            self.weights["cell_biases"].clamp_(max=0)
        return float(loss.item())


def ask_evoku(task: str, channels: int, batch_size: int) -> Any:
    program = sys.argv[1:] or ["cargo", "bench", "--quiet", "--bench", "learning", "--"]
    command = [*program, task, str(channels), str(batch_size)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def torch_rate(learner: Learner, batches: Iterator[Batch]) -> float:
    """Positions learned a second."""
    began = time.perf_counter()
    learned = 0
    while time.perf_counter() - began < LEAST_SECONDS:
        batch = next(batches)
        learner.step(batch)
        learned += len(batch.targets)
    return learned / (time.perf_counter() - began)


def compare(channels: int, batch_size: int) -> None:
    workload = ask_evoku("workload", channels, batch_size)
    positions = workload["positions"]
    starts = range(0, len(positions), batch_size)
    batches = itertools.cycle([collate(positions[start : start + batch_size]) for start in starts])
    learner = Learner(workload["genes"], channels, workload["learning_rate"])

    # Each loss depends on the steps before it, so this compares the gradients and Adam too.
    losses = workload["losses"][:COMPARED_STEPS]
    difference = max(abs(learner.step(next(batches)) - loss) for loss in losses)
    if not difference <= LOSS_TOLERANCE:
        sys.exit(f"the two sides' losses differ by {difference}")

    evoku_rates = []
    torch_rates = []
    for _ in range(ROUNDS):
        evoku_rates.append(ask_evoku("rate", channels, batch_size))
        torch_rates.append(torch_rate(learner, batches))
    ours = statistics.median(evoku_rates)
    theirs = statistics.median(torch_rates)
    print(
        f"  {channels} channels, batches of {batch_size:>3}: {ours:.0f} evoku, {theirs:.0f} "
        f"PyTorch: {ours / theirs:.1f}× (losses within {difference:.0e})"
    )


def main() -> None:
    torch.set_num_threads(1)
    # evoku keeps its floats from becoming subnormal, and so slow. This does the same for PyTorch.
    torch.set_flush_denormal(True)
    print(f"Positions learned a second on one thread, beside PyTorch {torch.__version__}")
    for channels, batch_size in CASES:
        compare(channels, batch_size)


if __name__ == "__main__":
    main()
