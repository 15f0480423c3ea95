"""The chance of winning along a game, and the review at its end."""

import json

from browsers import PHONE, Browser
from programs import Programs, call, finish, wait_until

# O's answer on the edge loses by force.
LOST_BY_O = "b2 b1 a1 c3 a3 a2 c1"
IS_IN_SIGHT = """{
  const { left, right, top, bottom } = each.getBoundingClientRect();
  const isSeen = (y) => each.contains(document.elementFromPoint((left + right) / 2, y));
  return isSeen(top + 2) && isSeen(bottom - 2);
}"""
LEARNING_RUN = (
    "tictactoe --generations 2 --set strategy.kind=genetic --set population.size=8 "
    "--set tournament.format=round-robin --set learning.kind=td --set measure.games=0"
)


def test_the_review_is_that_of_analyze(programs: Programs, browser: Browser) -> None:
    *earlier, last = LOST_BY_O.split()
    url = programs.serve_people("tictactoe", " ".join(earlier))
    page = browser.open(url)
    page.wait_for_text("#chance", "X's score: forced win")
    assert page.visible_text("#review") == ""
    page.choose(last)
    page.wait_for_text("#review", "Review the game")
    page.press("#review")
    page.wait_for("#marked button")

    printed, _ = finish(
        programs.evoku(f"analyze --game tictactoe --moves '{LOST_BY_O}' --review --json")
    )
    review = json.loads(printed)["review"]
    assert page.each("#moves li", "each.className || null") == [move["mark"] for move in review]
    better = review[1]["best"]
    words = call(url, "game")["review"]["review"][1]["explanation"]
    assert words.startswith("allows a forced loss")
    assert page.texts("#marked button")[0] == f"2. O b1: blunder, {words}; better {better}"

    page.press("#marked button")
    page.wait_for_text("#status", f"Here O played b1, a blunder ({words}). Better was {better}.")
    assert page.squares(".hinted") == [better]
    page.assert_sound("review")

    page.press("#undo")
    page.wait_for_moves(len(earlier))
    assert page.texts("#marked button, #moves .blunder") == []


def test_a_review_outlasts_a_reload_and_another_game(programs: Programs, browser: Browser) -> None:
    page = browser.open(programs.serve_people("tictactoe", LOST_BY_O))
    page.press("#review")
    page.wait_for("#marked button")
    marks = page.texts("#marked button")

    page.driver.refresh()
    page.wait_for("#moves .blunder")
    assert page.texts("#marked button") == marks
    assert page.visible_text("#review") == ""

    page.press("#new")
    page.wait_for_moves(0)
    assert page.texts("#marked button") == []
    page.press("#restore")
    page.wait_for("#moves .blunder")
    assert page.texts("#marked button") == marks


def test_a_phone_shows_the_marks_with_the_board(programs: Programs, browser: Browser) -> None:
    # Each side gives the game away in turn.
    page = browser.open(programs.serve_people("tictactoe", "b2 b1 b3 a2 a3 c1 c3"), PHONE)
    page.press("#review")
    page.wait_for("#marked button")
    assert len(page.texts("#marked button")) >= 3
    assert all(page.each("#board, #marked button", IS_IN_SIGHT))
    page.assert_sound("review-on-phone")

    page.press("#marked li:last-child button")
    page.wait_for_text("#status", "Here ")
    assert all(page.each("#board, #status, #marked button", IS_IN_SIGHT))


def test_a_forced_loss_is_told_in_words_where_there_are_chances(
    programs: Programs, browser: Browser
) -> None:
    finish(programs.evoku(f"train {LEARNING_RUN} --out learned"))
    (programs.folder / "game.txt").write_text(LOST_BY_O)
    page = browser.open(programs.serve("learned --load game.txt"))
    page.press("#review")
    page.wait_for_text("#marked", "2. O b1: blunder, allows a forced loss")
    assert "%)" not in page.visible_text("#marked")


def test_dealt_moves_are_not_judged(programs: Programs, browser: Browser) -> None:
    match = "classic@1 random --game tictactoe --games 2 --opening-plies 2 --record match.txt"
    finish(programs.evoku(f"pit {match}"))
    url = programs.serve("classic --game tictactoe --load match.txt")
    page = browser.open(url)
    page.press("#review")
    page.wait_for_text("#review-note", "The first 2 moves were dealt, and are not judged.")
    marks = {move["ply"]: move["mark"] for move in call(url, "game")["review"]["review"]}
    assert min(marks) == 3
    shown = page.each("#moves li", "each.className || null")
    assert shown == [None, None, *marks.values()]


def test_the_chance_of_winning_follows_the_game(programs: Programs, browser: Browser) -> None:
    # Only a genome that has learned gives a chance.
    finish(programs.evoku(f"train {LEARNING_RUN} --out learned"))
    (programs.folder / "game.txt").write_text("b2 b1 a1")
    url = programs.serve("learned --level 4 --side o --load game.txt")
    page = browser.open(url)
    wait_until(lambda: page.each("#curve polyline", "each.points.length") == [4])
    assert "As learned sees it" in page.visible_text("#judge")
    page.wait_for_text("#chance", "O's chance of winning: 0%")

    # The server speaks for X, and the page for the person.
    chance = call(url, "standing?ply=1&revision=0")["standing"]["win_chance"]
    assert 0 < chance < 1
    page.press("#moves li")
    page.wait_for_text("#chance", f"O's chance of winning: {round(100 * (1 - chance))}%")

    page.press("#last")
    page.wait_for(".playable")
    page.choose("c3")
    wait_until(lambda: page.each("#curve polyline", "each.points.length") == [6])
    page.assert_sound("chance")
