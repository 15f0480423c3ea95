"""`Arena.tournament` against the native trainer, in games a second.

Both play the tournaments of `quick` among the genomes of a finished run, in alternate rounds. The
trainer's other matches are cut to the least. Processor time is shown beside clock time, because it
stays meaningful on a busy machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import evoku

ROUNDS = 3
GENERATIONS = 40


def run_native(binary: str, *arguments: object) -> dict[str, Any]:
    command = [binary, *map(str, arguments), "--json"]
    fields: dict[str, Any] = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return fields


def native_games(binary: str, threads: int, start: Path, out: Path) -> int:
    settings = ["--set=challenge.games=2", "--set=measure.games=0", "--set=mutation.sigma=0.2"]
    flags = ["--from", start, "--generations", GENERATIONS, "--threads", threads, "--out", out]
    return int(run_native(binary, "train", "quick", *settings, *flags)["games"])


def arena_games(arena: evoku.Arena, genes: NDArray[np.float32]) -> int:
    for seed in range(GENERATIONS):
        arena.tournament(genes, seed=seed)
    return GENERATIONS * len(genes) * (len(genes) - 1)


def rates(play: Callable[[], int]) -> tuple[float, float]:
    """Games a second of clock time, and of processor time, children's included."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    games = play()
    return games / (time.perf_counter() - clock), games / (sum(os.times()[:4]) - processor)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of evoku")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()

    native = []
    python = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start = folder / "start"
        run_native(options.binary, "train", "quick", "--out", start, "--threads", options.threads)
        run_native(options.binary, "export", start, folder / "genes.json", "--population")
        genes = np.array(json.loads((folder / "genes.json").read_text())["genes"], dtype=np.float32)
        arena = evoku.Arena("quick", threads=options.threads)
        for number in range(ROUNDS):
            out = folder / str(number)
            native.append(rates(partial(native_games, options.binary, options.threads, start, out)))
            python.append(rates(partial(arena_games, arena, genes)))

    for column, label in enumerate(["clock time", "processor time"]):
        trainer = statistics.median(pair[column] for pair in native)
        own = statistics.median(pair[column] for pair in python)
        print(f"{label}: trainer {trainer:.0f}, Arena {own:.0f} games/s, ratio {own / trainer:.2f}")


if __name__ == "__main__":
    main()
