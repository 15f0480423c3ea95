"""Whole games on the page, against a machine."""

import random
from collections.abc import Callable
from string import ascii_lowercase
from typing import Any

import pytest
from browsers import Browser, Tab
from programs import Programs, call
from selenium.webdriver import Keys

GAMES = [
    "tictactoe",
    "gomoku",
    pytest.param("othello", marks=pytest.mark.slow),
    pytest.param("draughts", marks=pytest.mark.slow),
]


def square(board: dict[str, Any], cell: int) -> str:
    """The name of the cell with this index, such as h8."""
    row, column = divmod(cell, board["size"])
    return f"{ascii_lowercase[column]}{board['rows'][row]}"


def play_to_the_end(page: Tab, url: str, game: str, choose: Callable[..., None]) -> None:
    """Plays random moves, and checks that the page shows the game that the server holds."""
    choice = random.Random(1).choice
    while True:
        page.wait_for(".playable, #status.over")
        state = call(url, "game")
        if state["result"]:
            break
        path = choice(choice(state["legal"])["paths"])
        choose(*(square(state["board"], cell) for cell in path))
        page.wait_for(f"#moves li:nth-child({len(state['moves']) + 1})")

    assert state["game"] == game
    page.wait_for_text("#status.over", state["result"])
    assert page.texts("#moves li") == state["moves"]
    assert len(page.squares(".winning")) == len(state["board"]["winning"])


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_finished_by_pointer(programs: Programs, browser: Browser, game: str) -> None:
    url = programs.serve("classic --level 1 --seed 1")
    page = browser.open(url)
    page.select("#game", game)
    page.select("#level-1", "2")
    page.press("#swap")
    page.press("#new")
    page.wait_for_text("#seat-0", "classic, level 2")

    play_to_the_end(page, url, game, page.choose)
    page.assert_sound(game)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_set_up_and_finished_by_keyboard_alone(
    programs: Programs, browser: Browser, game: str
) -> None:
    url = programs.serve("classic --level 2 --seed 1")
    page = browser.open(url)
    page.tab_to("#game")
    page.type(*[Keys.DOWN] * page.each("#game option", "each.value").index(game))
    page.tab_to("#level-1")
    page.type(Keys.DOWN)
    page.tab_to("#new")
    page.type(Keys.ENTER)
    page.wait_for_text("#seat-1", "classic, level 3")

    play_to_the_end(page, url, game, page.choose_by_keyboard)
