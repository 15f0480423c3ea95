"""The installed package, as users call it. `.ci/long python` builds it and runs these."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import evoku

TINY = {"population.size": 6, "challenge.games": 4, "measure.games": 4}
EXAMPLE = Path(__file__).parents[2] / "examples/python/evolve_with_pycma.py"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def random_genes(arena: evoku.Arena, count: int) -> NDArray[np.float32]:
    return np.random.default_rng(1).normal(size=(count, arena.genes)).astype(np.float32)


def command_line(*arguments: str) -> Any:
    command = [sys.executable, "-m", "evoku", *arguments, "--json"]
    return json.loads(subprocess.check_output(command))


def test_the_functions_return_the_fields_of_their_commands() -> None:
    run = evoku.train("quick", out=Path("-my run"), generations=2, set={**TINY, "seed": 3})
    assert (run["run"], run["generation"]) == ("-my run", 2)
    changed = evoku.resume("-my run", generations=3, set={"search": {"threats": True}})
    assert changed["generation"] == 3
    expected = command_line("pit", "./-my run", "classic", "--games", "20")
    assert evoku.pit("-my run", "classic", games=20)["score"] == expected["score"]


def test_a_sweep_takes_lists_of_values_and_seeds() -> None:
    vary = {"crossover.kind": ["average", "none"]}
    study = evoku.sweep("quick", vary=vary, set=TINY, seeds=range(1, 3), games=30, out="study")
    assert [group["name"] for group in study["groups"]] == [
        "crossover.kind=average",
        "crossover.kind=none",
    ]
    assert evoku.compare("study")["differences"] == study["differences"]


def test_each_call_has_its_own_threads_and_writes_to_pythons_stderr(
    capsys: pytest.CaptureFixture[str],
) -> None:
    for threads in [2, 3]:
        evoku.train("quick", out=f"run-{threads}", generations=1, set=TINY, threads=threads)
        printed = capsys.readouterr()
        assert f"threads {threads}," in printed.err
        assert printed.out == ""


def test_bad_input_is_an_exception_with_the_commands_message() -> None:
    with pytest.raises(ValueError, match="did you mean `population.size`"):
        evoku.train("quick", set={"population.sise": 4})
    with pytest.raises(ValueError, match="--gamse"):
        evoku.pit("classic", "random", gamse=2)
    with pytest.raises(ValueError, match="no such file or embedded config"):
        evoku.Arena("nowhere")


def test_a_tournament_is_the_trainers_own() -> None:
    evoku.train("quick", out="run", set={**TINY, "seed": 5}, time="0.000001ms")
    command_line("export", "run", "first.json", "--population")
    first = json.loads(Path("first.json").read_text())
    genes = np.array(first["genes"], dtype=np.float32)

    layouts: list[Any] = [genes, np.asfortranarray(genes), genes.astype(np.float64), first["genes"]]
    for threads in [1, 2]:
        arena = evoku.Arena("quick", threads=threads)
        for layout in layouts:
            assert arena.tournament(layout, seed=5).tolist() == first["fitness"]
    assert arena.tournament(genes, seed=6).tolist() != first["fitness"]


def test_a_saved_genome_scores_the_same_under_pit() -> None:
    arena = evoku.Arena("quick")
    genes = random_genes(arena, 2)
    arena.save(genes[0], "a.genome")
    arena.save(genes[1], "b.genome")
    expected = evoku.pit("a.genome", "b.genome", games=100, seed=4)["score"]
    assert arena.score(genes[0], "b.genome", games=100, seed=4) == expected


def test_against_a_player_on_a_clock_the_genes_get_the_same_clock() -> None:
    arena = evoku.Arena("tictactoe", set={"search.depth": 1, "tournament.epsilon": 0.0})
    genes = np.zeros(arena.genes)
    # A search to the end of the game needs no evaluator, and takes far less than the clock.
    assert arena.score(genes, "classic@10s", games=20) == 0.5
    assert arena.score(genes, "classic@9", games=20) < 0.5


def test_wrong_genes_are_refused_with_the_reason() -> None:
    arena = evoku.Arena("quick")
    genes = random_genes(arena, 3)
    for wrong_shape in [genes[0], genes[:, 1:], genes[None]]:
        with pytest.raises(ValueError, match=rf"shape \[n, {arena.genes}\]"):
            arena.tournament(wrong_shape)
    for wrong_type in [genes.astype(int), genes.astype(str)]:
        with pytest.raises(TypeError, match="must be floats"):
            arena.tournament(wrong_type)
    with pytest.raises(ValueError, match="cannot have 0 genomes"):
        arena.tournament(genes[:0])

    genes[2, 5] = np.nan
    with pytest.raises(ValueError, match="genome 2: gene 5 is NaN"):
        arena.tournament(genes)
    with pytest.raises(ValueError, match="gene 5 is NaN"):
        arena.save(genes[2], "never.genome")
    assert not Path("never.genome").exists()


def press_ctrl_c_soon() -> None:
    """The timer's thread can only run if the call that it interrupts has released the GIL."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()


def test_ctrl_c_ends_a_tournament_and_a_match() -> None:
    arena = evoku.Arena("quick", set={"tournament.rounds": 10_000})
    genes = random_genes(arena, 200)
    press_ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        arena.tournament(genes)
    press_ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        arena.score(genes[0], "classic@4", games=10_000_000)


def test_ctrl_c_saves_a_run_and_frees_it() -> None:
    evoku.train("quick", out="run", generations=1, set=TINY)
    press_ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        evoku.resume("run", generations=1_000_000)
    total = command_line("inspect", "run")["generation"] + 1
    assert evoku.resume("run", generations=total)["generation"] == total


def test_ctrl_c_stops_only_the_call_that_it_interrupts() -> None:
    with ThreadPoolExecutor() as pool:
        other = pool.submit(
            evoku.train, "quick", out="run", generations=1_000_000, set=TINY, time="3s", threads=1
        )
        press_ctrl_c_soon()
        with pytest.raises(KeyboardInterrupt):
            evoku.pit("classic@4", "classic@4", games=10_000_000, threads=1)
        assert other.result()["generation"] > 0
    assert evoku.pit("classic", "random", games=20)["games"] == 20


def test_pycma_evolves_a_genome_that_beats_classic() -> None:
    assert len(EXAMPLE.read_text().splitlines()) < 30
    subprocess.run([sys.executable, EXAMPLE], check=True)
    assert evoku.pit("pycma.genome", "classic", games=2000)["score_low"] > 0.5
