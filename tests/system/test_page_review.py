"""The chance of winning along a game, and the review at its end."""

import json

from browsers import Browser
from programs import Programs, call, finish, wait_until

# O's answer on the edge loses by force.
LOST_BY_O = "b2 b1 a1 c3 a3 a2 c1"
LEARNING_RUN = (
    "tictactoe --generations 2 --set strategy.kind=genetic --set population.size=8 "
    "--set tournament.format=round-robin --set learning.kind=td --set measure.games=0"
)


def test_the_review_is_that_of_analyze(programs: Programs, browser: Browser) -> None:
    *earlier, last = LOST_BY_O.split()
    page = browser.open(programs.serve_people("tictactoe", " ".join(earlier)))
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
    assert page.texts("#marked button") == [f"2. O b1: blunder; better {better}"]

    page.press("#marked button")
    page.wait_for_text("#status", f"Here O played b1, a blunder. Better was {better}.")
    assert page.squares(".hinted") == [better]
    page.assert_sound("review")

    page.press("#undo")
    page.wait_for_moves(len(earlier))
    assert page.texts("#marked button, #moves .blunder") == []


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
