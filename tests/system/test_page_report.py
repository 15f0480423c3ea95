"""Reports in the browser: after a resume, and with each network's weights."""

import pytest
from browsers import Browser
from programs import Programs, finish

SMALL = (
    "--threads 1 --set population.size=8 --set tournament.sample=2 --set selection.parents=2 "
    "--set search.depth=1 --set measure.games=2 --set challenge.games=2"
)


def test_a_resumed_run_keeps_its_cross_table(programs: Programs, browser: Browser) -> None:
    finish(programs.evoku(f"train othello {SMALL} --generations 4 --out run"))
    finish(programs.evoku("report run --games 2"))
    page = browser.open((programs.folder / "run/report.html").as_uri())
    table = page.texts(".cross td")
    assert table

    finish(programs.evoku("resume run --generations 5"))
    page.driver.refresh()
    page.wait_for_text("main", "of 5, finished")
    assert page.texts(".cross td") == table
    page.assert_sound("report")


def test_a_folders_report_follows_one_of_its_seeds(programs: Programs, browser: Browser) -> None:
    finish(programs.evoku(f"train tictactoe {SMALL} --generations 1 --seeds 1..2 --out all"))
    finish(programs.evoku("resume all/seed-2 --generations 3"))
    page = browser.open((programs.folder / "all/report.html").as_uri())
    assert page.texts("tbody tr:has(a) > :nth-child(2)") == ["1 of 1", "3 of 3"]
    page.assert_sound("seeds")


def test_a_comparison_is_sound(programs: Programs, browser: Browser) -> None:
    for run in ["a", "b"]:
        finish(programs.evoku(f"train tictactoe {SMALL} --generations 2 --seeds 1..2 --out {run}"))
    finish(programs.evoku("compare a b --out both.html"))
    browser.open((programs.folder / "both.html").as_uri()).assert_sound("comparison")


@pytest.mark.parametrize(
    ("game", "network", "squares"),
    [
        ("othello", "patterns", 64),
        ("draughts", "tuples", 28),
        pytest.param("othello", "tuples", 64, marks=pytest.mark.slow),
        pytest.param("othello", "board", 64, marks=pytest.mark.slow),
        pytest.param("draughts", "board", 32, marks=pytest.mark.slow),
    ],
)
def test_weights_are_drawn_on_the_board(
    programs: Programs, browser: Browser, game: str, network: str, squares: int
) -> None:
    kind = f"--set network.kind={network}"
    finish(programs.evoku(f"train {game} {kind} {SMALL} --generations 1 --out run"))
    page = browser.open((programs.folder / "run/report.html").as_uri())

    first = "figure:first-child:has(.on-board)"
    assert sorted(page.texts(f"{first} .axes text")) == sorted("12345678abcdefgh")
    assert page.each(f"{first} .unused", "each.getAttribute('d').split('z').length - 1") == [
        64 - squares
    ]
    assert page.each(f"{first} :is(.plus, .minus)", "1")
    assert all(page.texts("figure:has(.on-board) figcaption"))
    assert "Orange is negative, and blue positive." in page.visible_text(".legend")
    page.evaluate("document.querySelector('.legend').parentElement.scrollIntoView()")
    page.assert_sound(f"weights-{game}-{network}")
