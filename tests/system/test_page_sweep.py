"""The page of a sweep that has not finished."""

import signal

from browsers import Browser
from programs import Programs, finish, wait_until

SWEEP = (
    "sweep tictactoe --threads 1 --set population.size=4 --set tournament.sample=2 "
    "--set challenge.games=2 --set measure.games=2 --generations 2 --seeds 1 --out study"
)
ENDLESS = "--case 'endless: generations=1000000'"


def interrupt_in(programs: Programs, cases: str, combination: str) -> None:
    sweep = programs.evoku(f"{SWEEP} {cases}")
    wait_until((programs.folder / "study" / combination / "seed-1/checkpoint.bin").exists)
    sweep.send_signal(signal.SIGINT)
    finish(sweep, 130)


def test_an_interrupted_sweep_shows_what_has_finished(programs: Programs, browser: Browser) -> None:
    address = (programs.folder / "study/report.html").as_uri()
    interrupt_in(programs, f"{ENDLESS} --case first", "endless")
    page = browser.open(address)
    page.wait_for_text("header", "0 of 2 runs finished")
    assert page.texts("a") == ["endless"]
    page.assert_sound("sweep-begun")

    others = "--case 'second: mutation.sigma=0.5' --case 'long: generations=999999'"
    interrupt_in(programs, f"--case first {others} {ENDLESS}", "long")
    page = browser.open(address)
    assert sorted(page.texts(".scores a")) == ["first", "second"]
    assert "Left out long/seed-1: it is not finished." in page.texts(".flag")
    page.assert_sound("sweep-interrupted")
    for link in page.each(".scores a", "each.href"):
        browser.open(link).wait_for_text("main", "2 of 2")
