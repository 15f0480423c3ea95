"""The page in a real browser. With SCREENSHOTS set to a folder, pictures are kept there."""

import os
import random
import shutil
import socket
from pathlib import Path
from string import ascii_lowercase
from urllib.parse import urlparse

import pytest
from conftest import Browsers
from playwright.sync_api import Page, expect
from programs import ROOT, Programs, address_in, call, finish

DESKTOP = (1280, 800)
PHONE = (375, 720)


def keep_picture(page: Page, name: str) -> None:
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True, animations="disabled")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("game", ["gomoku", "othello", "draughts", "tictactoe"])
def test_a_game_is_finished_by_clicking(
    programs: Programs, browsers: Browsers, game: str, size: tuple[int, int]
) -> None:
    url = programs.serve("--seed 1")
    page = browsers.open(url, size)
    press = page.tap if size == PHONE else page.click
    page.select_option("#game", game)
    page.select_option("#level-1", "2")
    if size == PHONE:
        press("#swap")
    press("#new")
    expect(page.locator(".seats")).to_contain_text("level 2")

    choose = random.Random(1).choice
    while True:
        page.wait_for_selector(".playable, #status.over")
        if page.query_selector("#status.over"):
            break
        with page.expect_response("**/api/move") as answer:
            for cell in choose(call(url, "game")["legal"])["path"]:
                press(f".cell[data-square={square(url, cell)}]")
        played = len(answer.value.json()["moves"])
        expect(page.locator("#moves li").nth(played - 1)).to_be_attached()

    state = call(url, "game")
    assert state["game"] == game
    assert state["result"]
    expect(page.locator("#status")).to_have_text(state["result"] + ".")
    expect(page.locator("#moves li")).to_have_text(state["moves"])
    expect(page.locator(".cell.winning")).to_have_count(len(state["board"]["winning"]))
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    keep_picture(page, f"{game}-{size[0]}")


def square(url: str, cell: int) -> str:
    """The name of the cell with this index, such as h8."""
    board = call(url, "game")["board"]
    row, column = divmod(cell, board["size"])
    return f"{ascii_lowercase[column]}{board['rows'][row]}"


def test_keyboard_hint_heat_reload_undo_and_download(
    programs: Programs, browsers: Browsers
) -> None:
    page = browsers.open(programs.serve("--level 2 --seed 1"), DESKTOP)
    moves = page.locator("#moves li")
    for key in ["Tab", "ArrowUp", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(moves).to_have_count(2)
    expect(moves.first).to_have_text("i9")
    page.keyboard.press("m")
    page.keyboard.press("h")
    expect(page.locator(".hinted")).to_have_count(1)
    page.reload()
    expect(moves).to_have_count(2)
    assert page.locator(".warm").count() > 20
    with page.expect_download() as download:
        page.click("#record")
    assert download.value.suggested_filename == "gomoku.sgf"
    assert "B[ig]" in download.value.path().read_text()
    page.keyboard.press("u")
    expect(moves).to_have_count(0)


def test_two_players_are_watched_and_paused_and_a_name_stays_text(
    programs: Programs, browsers: Browsers
) -> None:
    name = "<img src=x onerror=alert(1)>"
    shutil.copy(ROOT / "checkpoints/gomoku-225-10-1.genome", programs.folder / name)
    url = programs.serve(f"--also '{name}'")
    page = browsers.open(url, DESKTOP)
    page.select_option("#player-0", name)
    page.click("#new")
    expect(page.locator("#moves li").nth(2)).to_be_attached()
    page.click("#pause")
    expect(page.locator("#status")).to_have_text("Paused.")
    expect(page.locator("#seat-0")).to_contain_text(name)
    paused = call(url, "game")["moves"]
    page.wait_for_timeout(700)
    assert call(url, "game")["moves"] == paused
    page.click("#pause")
    expect(page.locator("#moves li").nth(len(paused))).to_be_attached()


def test_refusals_reach_the_client_and_an_idle_connection_blocks_nobody(programs: Programs) -> None:
    url = programs.serve("")
    address = ("127.0.0.1", urlparse(url).port or 0)
    head = b"POST /api/move HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with socket.create_connection(address):
        for request, status in [
            (head + b"Content-Length: 3000000\r\n\r\n" + b" " * 3_000_000, b"413"),
            (head + b"Cookie: " + b"a" * 1_000_000, b"431"),
            (b"\x16\x03\x01\x02\x00", b"400"),
        ]:
            with socket.create_connection(address) as connection:
                connection.sendall(request)
                assert connection.recv(12) == b"HTTP/1.1 " + status
        assert call(url, "move", {"move": "h8"})["moves"] == ["h8"]


def test_a_watched_run_shows_itself_and_keeps_its_bytes(
    programs: Programs, browsers: Browsers
) -> None:
    settings = "quick --set population.size=8 --threads 1"
    watched = programs.evoku(f"train {settings} --generations 9999 --out a --watch --port 0")
    assert watched.stderr
    page = browsers.open(address_in(watched.stderr.readline()), DESKTOP)
    page.wait_for_selector("#board .piece.second")
    expect(page.locator("#score")).to_contain_text("95%")
    expect(page.locator(".chart polyline")).to_have_count(3)
    keep_picture(page, "watch")
    page.close()
    watched.terminate()
    finish(watched, 130)
    rows = (programs.folder / "a/metrics.csv").read_text().splitlines()
    finish(programs.evoku(f"train {settings} --generations {len(rows) - 1} --out b"))
    for name in ["best.genome", "metrics.csv"]:
        watched_bytes = (programs.folder / "a" / name).read_bytes()
        assert watched_bytes == (programs.folder / "b" / name).read_bytes()
