"""Checks score.py against evoku's own scores, and docs/networks.md against score.py.

Usage: python check.py [PATH_TO_EVOKU]
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from score import SCORERS, board_after

NETWORKS = [
    ["network.kind=window"],
    ["network.kind=window", "network.hidden=21", "network.tempo=false", "board.size=12"],
    ["network.kind=free-window", "learning.kind=td"],
    ["network.kind=stones"],
    ["network.kind=stones", "network.hidden=16", "network.tempo=false", "board.size=12"],
    ["network.kind=board"],
    ["network.kind=patterns", "network.hidden=3"],
    ["network.kind=lines", "network.hidden=16", "population.initial_sigma=0.1"],
    ["network.kind=regions", "learning.kind=td", "learning.rate=0.002"],
]
TINY_RUN = ["generations=1", "population.size=4", "measure.games=0"]
# evoku plays with rounded weights. For patterns, a few cells may round to another 64th.
TOLERANCE = {"stones": 0.001, "board": 0.001, "patterns": 0.05, "lines": 0.01}
TOLERANCE |= {"window": 0.005, "free-window": 0.005, "regions": 0.05}


def random_moves(generator: random.Random, count: int) -> str:
    """Moves in the corner at a1, so that stones meet each other and the walls."""
    cells = [f"{column}{row}" for column in "abcdefghijkl" for row in range(1, 8)]
    return " ".join(generator.sample(cells, count))


def check_network(evoku: str, settings: list[str], folder: Path) -> None:
    """Trains a tiny network, exports it, and compares the scores of thirty positions."""

    def run(*arguments: str | Path) -> None:
        subprocess.run([evoku, *arguments], check=True, stdout=subprocess.DEVNULL)

    run("train", "--out", folder, "--threads=1", *(f"--set={key}" for key in TINY_RUN + settings))
    generator = random.Random(1)
    positions = [f"--moves={random_moves(generator, count)}" for count in range(30)]
    run("export", folder, folder / "export.json", *positions)
    run("export", folder, folder / "export.safetensors")

    export = json.loads((folder / "export.json").read_text(encoding="utf-8"))
    tensors = {name: np.array(values) for name, values in export["tensors"].items()}
    saved = load_file(folder / "export.safetensors")
    if not all(np.array_equal(saved[name], tensor) for name, tensor in tensors.items()):
        sys.exit("the two formats hold different tensors")

    kind = export["network"]["kind"]
    size = export["board"]["size"]
    errors = [
        abs(SCORERS[kind](tensors, board_after(sample["moves"], size)) - sample["score"])
        for sample in export["samples"]
    ]
    print(f"{' '.join(settings)}: {len(errors)} positions, largest difference {max(errors):.6f}")
    if not all(error <= TOLERANCE[kind] for error in errors):
        sys.exit("score.py does not reproduce evoku's scores")


def check_docs() -> None:
    here = Path(__file__).resolve().parent
    page = (here.parent.parent / "docs" / "networks.md").read_text(encoding="utf-8")
    source = (here / "score.py").read_text(encoding="utf-8")
    listings = re.findall(r"```python\n(def .*?)```", page, re.DOTALL)
    if not listings or not all(listing in source for listing in listings):
        sys.exit("the listings in docs/networks.md differ from score.py")


if __name__ == "__main__":
    check_docs()
    for network in NETWORKS:
        with tempfile.TemporaryDirectory() as scratch:
            check_network(sys.argv[1] if len(sys.argv) > 1 else "evoku", network, Path(scratch))
