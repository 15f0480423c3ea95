"""Records on the playing page: saved, opened again and stepped through."""

import pytest
from browsers import Browser
from programs import Programs, call, finish, wait_until
from selenium.webdriver import Keys


def test_a_downloaded_othello_game_opens_as_it_was(programs: Programs, browser: Browser) -> None:
    # These moves would be legal in gomoku too.
    (programs.folder / "begun.txt").write_text("f5 d6 c3 d3")
    url = programs.serve("classic --game othello --level 2 --load begun.txt")
    played = call(url, "game")
    page = browser.open(url)
    record = page.download("#record", "othello.pgn")
    page.select("#level-1", "4")
    page.select("#game", "gomoku")
    page.press("#new")
    page.wait_for("#board.stones")

    page.upload(record)
    page.wait_for("#board.discs")
    opened = call(url, "game")
    for field in ["game", "moves", "board", "seats"]:
        assert opened[field] == played[field]
    assert call(programs.serve(f"--load {record}"), "game")["board"] == played["board"]

    # A bare list is of the game in the menu, and the page says so.
    page.upload(programs.folder / "begun.txt")
    page.wait_for_text("#status", "The file names no game, so othello is assumed")


@pytest.mark.parametrize(
    ("game", "name"), [("gomoku", "match.sgf"), ("draughts", "match.pdn"), ("othello", "match.txt")]
)
def test_a_matchs_record_is_stepped_through(
    programs: Programs, browser: Browser, game: str, name: str
) -> None:
    finish(programs.evoku(f"pit classic@1 random --game {game} --games 2 --record {name}"))
    url = programs.serve("classic --game tictactoe")
    page = browser.open(url)
    page.upload(programs.folder / name)
    page.wait_for_text("#title", game)
    first_game = page.texts("#moves li")

    page.tab_to("#number")
    page.type("2", Keys.ENTER)
    wait_until(lambda: page.texts("#moves li") != first_game)
    moves = page.texts("#moves li")
    name = page.visible_text("#seat-0 i + span")
    assert name.endswith("unnamed" if game == "othello" else "random")
    last_board = page.each(".cell", "each.ariaLabel")

    page.press("#first")
    page.wait_for_text("#status", "The start")
    assert page.squares(".last") == []
    page.press("#forward")
    page.wait_for_text("#status", f"Move 1 of {len(moves)}: {moves[0]}.")
    assert page.squares(".last") == sorted(moves[0].split("-"))
    page.tab_to("#moves")
    page.type(Keys.RIGHT, Keys.RIGHT)
    page.wait_for_text("#status", f"Move 3 of {len(moves)}: {moves[2]}.")
    assert page.texts("#moves [aria-current]") == [moves[2]]
    page.assert_fits()
    page.type(Keys.END)
    page.wait_for("#status.over")
    assert page.each(".cell", "each.ariaLabel") == last_board

    page.press("#moves li:nth-child(2)")
    page.wait_for_text("#status", "Move 2 of")
    page.press("#continue")
    page.wait_for_moves(2)
    page.wait_for(".playable")


def test_playing_from_here_twice_loses_no_game(programs: Programs, browser: Browser) -> None:
    original = ["b2", "b1", "a1", "c3", "a3"]
    url = programs.serve_people("tictactoe", "c1")
    call(url, "open?game=tictactoe&format=txt&number=1", " ".join(original).encode())
    page = browser.open(url)
    for ply, move in [(3, "c2"), (2, "b3")]:
        page.press(f"#moves li:nth-child({ply})")
        page.wait_for_text("#status", f"Move {ply} of")
        page.press("#continue")
        page.wait_for_moves(ply)
        page.choose(move)
        page.wait_for_moves(ply + 1)

    page.wait_for_text("#restore", "(Tic-tac-toe, move 4), and 2 more behind it")
    page.assert_sound("kept")
    for moves in [[*original[:3], "c2"], original, ["c1"], [*original[:2], "b3"]]:
        page.press("#restore")
        page.wait_for_moves(len(moves))
        assert page.texts("#moves li") == moves


def test_a_records_names_stay(programs: Programs, browser: Browser) -> None:
    record = programs.folder / "club.sgf"
    record.write_text("(;GM[4]SZ[15]PB[Alice]PW[Bob]RE[B+R];B[hh];W[ii];B[hi])")
    page = browser.open(programs.serve("classic --level 1 --load club.sgf"))
    page.wait_for_text("#status", "The record ends here. Black wins")
    assert page.texts(".seat i + span") == ["Black: Alice", "White: Bob"]
    assert "PB[Alice]PW[Bob]" in page.download("#record", "gomoku.sgf").read_text()

    # Bob is not credited with a machine's moves.
    page.press("#pause")
    page.wait_for_moves(4)
    assert page.texts(".seat i + span") == ["Black: Alice", "White: Bob, then classic, level 1"]

    page.upload(record)
    page.wait_for_moves(3)
    chosen = page.texts("[id^=player-] :checked")
    assert chosen == ["Alice (human)", "Bob (human)"]
    page.press("#continue")
    page.wait_for_text("#status", "White to move")
    assert page.texts(".seat i + span") == ["Black: Alice", "White: Bob"]
    page.assert_sound("names")


def test_a_bad_record_is_named_and_costs_nothing(programs: Programs, browser: Browser) -> None:
    page = browser.open(programs.serve_people("othello", "f5"))
    record = programs.folder / "<b>my game.sgf"
    record.write_text("(;GM[4]SZ[15];B[hh];W[hh])")
    page.upload(record)
    page.wait_for_text("#status.notice", "<b>my game.sgf: ")
    assert "h8 is taken" in page.visible_text("#status")
    assert page.texts("#moves li") == ["f5"]
    page.assert_sound("bad-record")
