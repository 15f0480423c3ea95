"""`evoku screen` under Xvfb, against the page and against KCheckers."""

import json
import os
import shutil
import subprocess

import pytest
from browsers import Browser
from programs import Programs, call, finish, wait_until

SCREEN = "screen --window evoku --settle 100ms --patience 30s --json"
WINDOW_SIZES = [(520, 620), (1300, 930), (900, 640)]


def squares_in(position: str) -> list[str]:
    """The side to move and the occupied squares of a FEN, in a fixed order."""
    return sorted(position.replace(":B", ",").replace(":W", ",").split(","))


def start_game(url: str, white: str, black: str) -> None:
    seats = [{"player": player, "level": 1} for player in (white, black)]
    call(url, "new", {"game": "draughts", "seats": seats})


@pytest.mark.slow
@pytest.mark.parametrize("size", WINDOW_SIZES)
@pytest.mark.parametrize("side", ["white", "black"])
def test_a_whole_game_is_played_with_no_misread(
    programs: Programs,
    display: str,
    window: Browser,
    size: tuple[int, int],
    side: str,
) -> None:
    url = programs.serve(f"--game draughts --level 1 --side {side} --seed 1")
    window.open(url, size)
    played = json.loads(finish(programs.evoku(f"{SCREEN} --level 3", display))[0])
    game = call(url, "game")
    assert played == {"side": side.title(), "moves": game["moves"], "result": game["result"]}
    assert any(move.count(":") > 1 for move in game["moves"])
    assert game["board"]["cells"] != game["board"]["cells"].lower(), "no king is left"


@pytest.mark.slow
def test_two_bots_finish_a_game(programs: Programs, display: str, window: Browser) -> None:
    url = programs.serve("")
    start_game(url, "human", "human")
    window.open(url, (900, 640))
    black = programs.evoku(f"{SCREEN} --share-mouse --side black --level 1", display)
    assert black.stderr
    assert "Found the board" in black.stderr.readline()
    white = programs.evoku(f"{SCREEN} --share-mouse --side white --level 3", display)
    seen = [json.loads(finish(bot)[0])["moves"] for bot in (white, black)]
    game = call(url, "game")
    assert game["result"]
    assert seen == [game["moves"]] * 2


def test_a_dry_run_clicks_nothing_and_the_mouse_stops_a_real_one(
    programs: Programs, display: str, window: Browser
) -> None:
    url = programs.serve("")
    start_game(url, "human", "human")
    page = window.open(url, (900, 640))
    adviser = programs.evoku("screen --window evoku --dry-run", display)
    assert adviser.stdout
    assert adviser.stdout.readline().startswith("Play ")
    assert call(url, "game")["moves"] == []
    assert page.squares(".picked") == []
    call(url, "move", {"move": "a3-b4"})
    assert adviser.stdout.readline() == "White a3-b4\n"

    bot = programs.evoku(f"{SCREEN} --side black", display)
    wait_until(lambda: len(call(url, "game")["moves"]) == 2)
    finish(programs.start(["xdotool", "mousemove", "5", "5"], display))
    assert "you took the mouse" in finish(bot, 1)[1]


def test_screenshots_are_read(programs: Programs, window: Browser) -> None:
    position = "B:Wa1,c1,e1,e3,Kf6:Bb6,b8,d8,h8,Kh4"
    (programs.folder / "later.pdn").write_text(f'[FEN "{position}"]\n*')
    options_by_name = {"start": "--game draughts --side w", "later": "--load later.pdn --side b"}
    for name, options in options_by_name.items():
        page = window.open(programs.serve(options), (700, 900))
        page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        page.driver.save_screenshot(programs.folder / f"{name}.png")
    start = json.loads(finish(programs.evoku("screen --image start.png --json"))[0])
    assert start["side"] == "White"
    assert start["move"][1] == "3"
    later = json.loads(finish(programs.evoku("screen --image later.png --json"))[0])
    assert squares_in(later["position"]) == squares_in(position)

    assert "no readable PNG" in finish(programs.evoku("screen --image later.pdn"), 2)[1]
    cropped = programs.evoku("screen --image start.png --region 300x300+0+0")
    assert "no 8×8 board" in finish(cropped, 2)[1]


def test_another_programs_board_is_played(programs: Programs, display: str) -> None:
    # Rules 25 are the Russian ones.
    (programs.folder / "KCheckers.conf").write_text("[KCheckers]\nRules=25\nWhite=true\n")
    kcheckers = shutil.which("kcheckers", path=f"{os.environ['PATH']}:/usr/games")
    assert kcheckers
    programs.start(
        ["env", f"XDG_CONFIG_HOME={programs.folder}", kcheckers], display, subprocess.DEVNULL
    )
    wait_for_window = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "checkers"]
    finish(programs.start(wait_for_window, display))

    bot = programs.evoku("screen --window checkers --ends-only", display)
    assert bot.stdout
    sides = [bot.stdout.readline().split(" ")[0] for _ in range(8)]
    assert sides == ["White", "Black"] * 4
