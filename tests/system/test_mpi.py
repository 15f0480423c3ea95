"""Training under mpirun."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

from programs import EVOKU, Programs, finish, wait_until

SETTINGS = "quick --set population.size=10 --set challenge.games=10 --set measure.games=10"


def mpirun(programs: Programs, ranks: int, arguments: str) -> subprocess.Popen[str]:
    launcher = ["mpirun", "--oversubscribe", "--mca", "btl", "self,vader"]
    if os.geteuid() == 0:
        launcher.append("--allow-run-as-root")
    return programs.start([*launcher, "-n", str(ranks), EVOKU, *shlex.split(arguments)])


def files(run: Path) -> list[bytes]:
    return [(run / name).read_bytes() for name in ["best.genome", "checkpoint.bin", "metrics.csv"]]


def test_any_number_of_ranks_gives_the_bytes_of_one_process(programs: Programs) -> None:
    train = f"train {SETTINGS} --generations 6 --threads 1 --json"
    finish(programs.evoku(f"{train} --out alone"))
    for ranks in [1, 2, 4]:
        output, _ = finish(mpirun(programs, ranks, f"{train} --out {ranks}"))
        result = json.loads(output)
        assert result["ranks"] == ranks
        assert files(programs.folder / str(ranks)) == files(programs.folder / "alone")


def test_a_learning_run_gives_the_bytes_of_one_process(programs: Programs) -> None:
    small = "--set tournament.rounds=1 --set challenge.games=4 --set measure.games=4"
    train = f"train lines {small} --generations 4 --threads 1"
    finish(programs.evoku(f"{train} --out alone"))
    finish(mpirun(programs, 3, f"{train} --out shared"))
    assert files(programs.folder / "shared") == files(programs.folder / "alone")


def test_a_sweep_with_a_change_of_settings_gives_the_figures_of_one_process(
    programs: Programs,
) -> None:
    change = "changes=[{generation=1, key='search.depth', before=1}]"
    sweep = f'sweep {SETTINGS} --set "{change}" --vary crossover.kind=average,none --seeds 1..2'
    finish(programs.evoku(f"{sweep} --games 200 --threads 1 --out alone"))
    finish(mpirun(programs, 2, f"{sweep} --games 200 --threads 1 --out shared"))
    for name in ["curves.csv", "report.html", "crossover.kind=none/seed-2/checkpoint.bin"]:
        alone, shared = (programs.folder / out / name for out in ["alone", "shared"])
        assert shared.read_bytes() == alone.read_bytes()


def test_a_run_survives_a_killed_rank_and_moves_between_rank_counts(programs: Programs) -> None:
    job = mpirun(programs, 2, f"train {SETTINGS} --generations 9999 --threads 1 --out run")
    metrics = programs.folder / "run/metrics.csv"
    wait_until(lambda: metrics.exists() and metrics.read_text().count("\n") > 3)

    ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    os.kill(int(ranks[-1]), signal.SIGKILL)
    assert job.wait(60) != 0

    total = metrics.read_text().count("\n") + 3
    finish(mpirun(programs, 3, f"resume run --generations {total} --threads 1"))
    finish(programs.evoku(f"resume run --generations {total + 2}"))
    finish(programs.evoku(f"train {SETTINGS} --generations {total + 2} --out alone"))
    assert files(programs.folder / "run") == files(programs.folder / "alone")


def test_a_bad_config_ends_every_rank_with_one_message(programs: Programs) -> None:
    errors = finish(mpirun(programs, 3, "train --set population.sise=4"), 2)[1]
    assert errors.count("unknown key") == 1
