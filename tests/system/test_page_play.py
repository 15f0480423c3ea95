"""The playing page: what it says and does, on the happy path and off it."""

import shutil
import time

import pytest
from browsers import Browser
from programs import ROOT, Programs, call
from selenium.webdriver import Keys

# After these moves and White's c1, Black has no move.
BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1"
TWO_ROUTES = [
    ("W:WKa1,h2:Bb2,g7,a7,b8", "a1 e5 h8", "Land on h8."),
    ("W:WKa1,h2:Bb2,g7,a7,b8", "a1 c3 h8", "Land on h8."),
    ("W:Wc1,h2:Bb2,b4,d4,d2,h8", "c1 e3 c5 a3 c1", "Land on c1."),
    ("W:Wc1,h2:Bb2,b4,d4,d2,h8", "c1 a3 c5 e3 c1", "Land on c1."),
]


def test_a_cell_that_renju_forbids_is_marked_and_explained(
    programs: Programs, browser: Browser
) -> None:
    url = programs.serve_people("gomoku", "g8 a1 h8 a3 i9 a5 i10 a7", "--rule renju")
    page = browser.open(url)
    assert page.squares(".forbidden") == ["i8"]
    page.choose("i8")
    page.wait_for_text("#status", "i8 makes a double three")
    page.assert_sound("renju")
    page.choose("h8")
    page.wait_for_text("#status", "h8 is taken")

    # The rule binds Black alone.
    page.choose("o1")
    page.wait_for_moves(9)
    assert page.squares(".forbidden") == []


def test_a_refused_cell_gets_the_rules_own_reason(programs: Programs, browser: Browser) -> None:
    url = programs.serve_people("draughts", "c3-d4 f6-e5")
    page = browser.open(url)
    page.choose("a3")
    page.wait_for_text(
        "#status", "A capture is compulsory, and the piece on a3 has none; play d4:f6"
    )
    page.choose("d4", "c5")
    page.wait_for_text("#status", "a capture is compulsory, and this is not one")
    assert page.squares(".picked") == ["d4"]

    page.select("#game", "othello")
    page.press("#new")
    page.wait_for("#board.discs")
    page.choose("a1")
    page.wait_for_text("#status", "a1 turns no disc for Black")


def test_a_king_that_lands_wrongly_is_told_where_its_capture_goes_on(
    programs: Programs, browser: Browser
) -> None:
    page = browser.open(programs.serve_people("draughts", '[FEN "W:WKa1,h2:Bc3,g5,c7,a7"] *'))
    page.choose("a1", "d4")
    page.wait_for_text("#status", "must land where its capture goes on, which is on e5 or f6")


@pytest.mark.parametrize("by_keyboard", [False, True], ids=["pointer", "keyboard"])
def test_every_route_of_a_capture_can_be_played(
    programs: Programs, browser: Browser, by_keyboard: bool
) -> None:
    url = programs.serve_people("draughts")
    page = browser.open(url)
    choose = page.choose_by_keyboard if by_keyboard else page.choose
    for position, route, prompt in TWO_ROUTES:
        *first, last = route.split()
        call(url, "open?game=draughts&format=pdn&number=1", f'[FEN "{position}"] *'.encode())
        page.wait_for_moves(0)
        page.wait_for(f".playable[data-square={first[0]}]")

        choose(*first)
        page.wait_for_text("#status", f"So far {':'.join(first)}. {prompt}")
        assert page.squares(".picked") == sorted(first)
        assert page.squares(".playable") == [last]
        if route == TWO_ROUTES[2][1] and not by_keyboard:
            page.assert_sound("route")
        choose(last)
        page.wait_for_moves(1)
        assert page.squares(".cell:has(.first)") == sorted([last, "h2"])


def test_a_pass_is_told_and_is_no_pause(programs: Programs, browser: Browser) -> None:
    url = programs.serve_people("othello", BEFORE_A_PASS)
    page = browser.open(url)
    page.evaluate(
        """const status = document.getElementById("status");
        window.said = [];
        new MutationObserver(() => window.said.push(status.textContent))
          .observe(status, { childList: true });"""
    )
    page.choose("c1")
    page.wait_for_text("#status.pass", "Black had no move, and passed. White to move.")
    assert page.evaluate("return window.said")[0] == "Black has no move, and must pass."

    # Against a machine, the pass is still on the page when the person's turn comes again.
    page.select("#player-1", "classic")
    page.select("#level-1", "1")
    page.press("#continue")
    page.wait_for_text("#status.pass", "Black had no move, and passed; White played")
    assert "pause" not in " ".join(page.evaluate("return window.said")).lower()


def test_wins_and_blocks_lead_the_heat_map(programs: Programs, browser: Browser) -> None:
    (programs.folder / "game.txt").write_text("h8 j6 g9 g6 f8 e10 g8 l7 e8 d8")
    page = browser.open(programs.serve("champion-1 --game gomoku --load game.txt"))
    page.press("#heat")
    page.wait_for_text("#legend", "order before any search")
    assert page.squares(".cell.wins") == ["i8"]
    assert page.each(".cell.wins", "each.title")[0].startswith("i8: choice 1 of 81, wins at once")
    page.assert_sound("heat")

    page.type("H")
    page.wait_for_text("#status", "Try i8.")
    assert page.squares(".hinted") == ["i8"]

    # A move earlier, White had both ends of an open four to block.
    page.press("#back")
    page.wait_for(".cell.blocks")
    assert page.squares(".cell.blocks") == ["d8", "i8"]
    assert page.squares(".cell:is([title*='choice 1 of'], [title*='choice 2 of'])") == ["d8", "i8"]


def test_the_chooser_says_what_will_play(programs: Programs, browser: Browser) -> None:
    page = browser.open(programs.serve("classic --game tictactoe --also champion@level5"))
    assert page.texts("#player-0 :checked, #level-0 :checked") == ["Human", "–"]
    assert page.texts("#level-1 :checked")[0].endswith("3% of moves at random")
    page.wait_for_text("#strength-1", "3% of moves at random")
    page.select("#level-1", "1")
    page.wait_for_text("#strength-1", "classic: 50 nodes a move, and 40% of moves at random.")
    page.assert_sound("chooser")

    for player, words, label in [
        ("random", "every move at random", "O: random"),
        ("champion@level5", "no random moves", "O: champion@level5"),
        ("classic", "no random moves", "O: classic, level 5"),
    ]:
        page.select("#player-1", player)
        page.wait_for_text("#strength-1", words)
        assert page.each("#level-1", "each.disabled") == [player != "classic"]
        page.press("#new")
        page.wait_for_text("#seat-1", label)


def test_a_new_game_can_be_undone(programs: Programs, browser: Browser) -> None:
    page = browser.open(programs.serve_people("othello", "f5 d6 c3"))
    page.select("#game", "tictactoe")
    page.press("#new")
    page.wait_for_text("#restore", "Back to the last game (Othello, move 3)")
    assert page.texts("#moves li") == []
    page.press("#restore")
    page.wait_for("#board.discs")
    assert page.texts("#moves li") == ["f5", "d6", "c3"]


def test_a_draw_has_its_reason_and_a_stopped_server_is_noticed(
    programs: Programs, browser: Browser
) -> None:
    url = programs.serve_people("tictactoe", "b2 a1 c1 a3 a2 c2 b1 b3")
    page = browser.open(url)
    page.choose("c3")
    page.wait_for_text("#status", "Draw: the board is full, and nobody has three in a row.")

    repetition = '[FEN "W:WKc1,a3:BKh8,a7"] ' + "c1-d2 h8-g7 d2-c1 g7-h8 " * 2 + "*"
    call(url, "open?game=draughts&format=pdn&number=1", repetition.encode())
    page.wait_for_text("#status", "Draw: the same position has stood three times.")

    programs.end_all()
    page.wait_for_text("#connection", "The server has stopped")
    assert page.visible_text("#status").startswith("Draw")
    page.assert_sound("stopped")

    programs.evoku(f"play --web --game othello --port {url.rsplit(':')[-1].strip('/')}")
    page.wait_for("#board.discs")
    assert page.visible_text("#connection") == ""


def test_the_largest_board_fits_a_phone_and_a_small_cell_is_confirmed(
    programs: Programs, browser: Browser
) -> None:
    url = programs.serve_people("gomoku", flags="--size 20")
    page = browser.open(url)
    for played, size in enumerate([(320, 568), (390, 844), (568, 320), (844, 390)]):
        page.resize(size)
        page.evaluate("scrollTo(0, 0)")
        [board] = page.each("#board", "each.getBoundingClientRect().toJSON()")
        assert board["bottom"] <= size[1]
        assert board["width"] == board["height"] >= min(size) - 40

        square = f"t{20 - played}"
        page.press(f"[data-square=a{played + 1}]")
        page.press(f"[data-square={square}]")
        page.wait_for_text("#status", f"Choose {square} again to play it.")
        page.assert_sound("size-20")
        assert len(call(url, "game")["moves"]) == played
        page.press("#confirm" if played % 2 else f"[data-square={square}]")
        page.wait_for_moves(played + 1)
    assert page.texts("#moves li") == ["t20", "t19", "t18", "t17"]


def test_moves_are_typed_anywhere_and_in_any_case(programs: Programs, browser: Browser) -> None:
    page = browser.open(programs.serve_people("gomoku"))
    page.type(Keys.TAB)
    moves = ["f8", "H9", "M10", "c3", "F12"]
    for played, move in enumerate(moves):
        page.type(move, Keys.ENTER)
        page.wait_for_moves(played + 1)
        page.wait_for(".cell:focus")
    assert page.texts("#moves li") == [move.lower() for move in moves]

    # None of those letters was taken for a shortcut.
    assert page.texts(".letters span")[0] == "a"
    assert page.squares(".hinted, .warm") == []

    page.type("f8", Keys.ENTER)
    page.wait_for_text("#status", "f8 is taken")
    page.type(Keys.ESCAPE, "F")
    page.wait_for_text(".letters span:first-child", "o")
    assert page.squares(".cell:focus") == ["h8"]
    page.type("U")
    page.wait_for_moves(4)


def test_keyboard_heat_reload_undo_and_download(programs: Programs, browser: Browser) -> None:
    page = browser.open(programs.serve("classic --level 2 --seed 1"))
    page.type(Keys.TAB, Keys.UP, Keys.RIGHT, Keys.ENTER)
    page.wait_for_moves(2)
    assert page.texts("#moves li")[0] == "i9"
    page.type("m")
    page.wait_for(".warm")

    page.driver.refresh()
    page.wait_for_moves(2)
    assert len(page.squares(".warm")) > 20
    assert "B[ig]" in page.download("#record", "gomoku.sgf").read_text()
    page.press("#undo")
    page.wait_for_moves(0)


def test_two_players_are_watched_and_paused_and_a_name_stays_text(
    programs: Programs, browser: Browser
) -> None:
    name = "<img src=x onerror=alert(1)>"
    shutil.copy(ROOT / "checkpoints/gomoku-stones.genome", programs.folder / name)
    url = programs.serve(f"classic --level 1 --size 15 --seed 1 --also '{name}'")
    page = browser.open(url)
    page.select("#player-0", name)
    page.select("#level-0", "1")
    page.press("#new")
    page.wait_for("#moves li")
    page.press("#pause")
    page.wait_for_text("#status", "Paused.")
    assert name in page.visible_text("#seat-0")
    page.assert_fits()

    paused = call(url, "game")["moves"]
    time.sleep(0.7)
    assert call(url, "game")["moves"] == paused
    page.press("#pause")
    page.wait_for(f"#moves li:nth-child({len(paused) + 1})")
