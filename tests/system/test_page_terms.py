"""Game clocks, pondering and Swap2 on the playing page."""

from contextlib import suppress
from pathlib import Path

from browsers import PHONE, Browser
from programs import Programs, call, wait_until


def test_a_clock_runs_out_and_undo_sets_it_back(programs: Programs, browser: Browser) -> None:
    url = programs.serve("classic --game othello --clock 7m+2s --threads 1")
    page = browser.open(url)
    assert page.texts(".clock") == ["7:00", "7:00"]
    assert page.texts("#clock :checked") == ["7:00 + 2 s"]
    assert page.texts("#level-1 :checked")[0].startswith("Best")

    page.select("#clock", "1800s+20s")
    page.select("#level-1", "1")
    page.press("#new")
    page.wait_for_text("#seat-0 .clock", "30:00")
    page.choose("f5")
    page.wait_for("#seat-0 .clock.running")
    page.wait_for_text("#seat-0 .clock", "29:")
    page.resize(PHONE)
    page.assert_sound("clocks")
    page.press("#pause")
    page.wait_for_text("#status", "The clocks are paused.")
    assert page.texts(".clock.running") == []

    people = [{"player": "human", "level": 1}] * 2
    call(url, "new", {"game": "gomoku", "seats": people, "clock": "1s"})
    call(url, "move", {"move": "h8"})
    page.wait_for_text("#status.over", "Black wins: White ran out of time.")
    assert page.texts(".clock") == ["0:01", "0:00"]
    call(url, "pause", {"paused": True})
    page.press("#undo")
    wait_until(lambda: page.texts(".clock") == ["0:01", "0:01"])


def test_swap2_is_answered_and_opened(programs: Programs, browser: Browser) -> None:
    url = programs.serve("classic --level 1 --seed 1")
    page = browser.open(url)
    page.select("#opening", "swap2")
    page.press("#swap")
    page.press("#new")
    page.wait_for_text("#status", "Responder: Take Black, take White")
    assert page.squares(".playable") == []
    page.assert_sound("swap2")

    page.press("#choose-black")
    page.wait_for_text("#seat-0", "Black: Human")
    page.wait_for_moves(4)
    page.press("#undo")
    page.wait_for_text("#choices", "Place two")
    page.press("#choose-two")
    for stones, square in enumerate(["a1", "o15"], 4):
        page.wait_for(f".playable[data-square={square}]")
        page.choose(square)
        page.wait_for(f"#moves li:nth-child({stones})")
    page.wait_for_text("#status", "classic, level 1 takes")

    page.select("#player-0", "human")
    page.select("#player-1", "classic")
    page.press("#new")
    for square, task in [("h8", "three"), ("a1", "second"), ("h9", "third")]:
        page.wait_for_text("#status", task)
        page.choose(square)
    page.wait_for_text("#status", "classic, level ")


def test_an_opponent_ponders_only_while_the_persons_clock_runs(programs: Programs) -> None:
    url = programs.serve("classic --clock 1m --threads 1 --hash 1")
    threads = Path(f"/proc/{programs.started[-1].pid}/task")

    def is_pondering() -> bool:
        """On one thread, nothing else starts a thread of this name."""
        names = []
        for thread in threads.iterdir():
            with suppress(OSError):
                names.append((thread / "comm").read_text())
        return "search\n" in names

    assert not is_pondering()
    call(url, "move", {"move": "h8"})
    wait_until(is_pondering)
    assert len(call(url, "game")["moves"]) == 2
    for path, switch in [("pause", "paused"), ("analyze", "on")]:
        call(url, path, {switch: True})
        wait_until(lambda: not is_pondering())
        call(url, path, {switch: False})
        wait_until(is_pondering)
