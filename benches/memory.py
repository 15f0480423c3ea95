"""The estimate of `evoku train --dry-run` against the measured peak, for every embedded config.

Each runs for three generations, with its own population and with ten times that. The larger one has
a tenth of the rounds, so that it ends in minutes. Linux only.

    python benches/memory.py target/release/evoku
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CONFIGS = sorted(path.stem for path in Path(__file__).parent.parent.glob("configs/*.toml"))
MIB = 1 << 20


def peak_bytes(command: list[str]) -> int:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_maxrss * 1024


def compare(label: str, command: list[str]) -> dict[str, dict[str, int]]:
    """Prints a row, and returns the resolved config unless it is refused."""
    plan = subprocess.run([*command, "--dry-run", "--json"], capture_output=True, check=False)
    if plan.returncode != 0:
        print(f"{label:<22} refused")
        return {}
    fields = json.loads(plan.stdout)
    estimate = fields["peak_memory_bytes"]
    with tempfile.TemporaryDirectory() as folder:
        peak = peak_bytes([*command, "--out", f"{folder}/run"])
    print(f"{label:<22} {estimate / MIB:5.0f} {peak / MIB:5.0f} MiB {estimate / peak:5.2f}")
    config: dict[str, dict[str, int]] = fields["config"]
    return config


def main() -> None:
    print("config: estimate, peak, ratio")
    for name in CONFIGS:
        if name == "tune":
            continue
        command = [sys.argv[1], "train", name, "--generations=3"]
        config = compare(name, command)
        size = 10 * config["population"]["size"]
        rounds = max(1, config["tournament"]["rounds"] // 10)
        larger = [f"--set=population.size={size}", f"--set=tournament.rounds={rounds}"]
        compare(f"{name} x10", command + larger)


if __name__ == "__main__":
    main()
