"""Live analysis on the playing page."""

import time
from pathlib import Path

from browsers import PHONE, Browser
from programs import EVOKU, Programs, address_in, call, wait_until

# The page learns that it is hidden from these two things alone.
SET_HIDDEN = """
Object.defineProperty(document, "hidden", { value: arguments[0], configurable: true });
document.dispatchEvent(new Event("visibilitychange"));
"""
COUNT_REQUESTS = """
const realFetch = fetch;
window.asked = 0;
window.fetch = (path, options) => {
  window.asked += /search|lines/.test(path);
  return realFetch(path, options);
};
"""


def test_the_lines_follow_every_move_and_step(programs: Programs, browser: Browser) -> None:
    url = programs.serve("classic --game tictactoe --threads 1")
    page = browser.open(url)
    page.type("a")
    page.wait_for_text("#effort", "complete")
    assert page.texts("#lines b") == ["Exact: draw"] * 3

    # The machine waits, so both moves are the user's.
    page.choose("b2")
    page.wait_for_text("#effort", "Scores are for O.")
    page.choose("b1")
    page.wait_for_text("#lines li:first-child b", "win in 5 plies")
    page.select("#line-count", "5")
    page.wait_for(".rank:nth-child(5)")

    page.press("#back")
    page.wait_for_text("#lines li:nth-child(5) b", "loss in 6 plies")
    page.wait_for_text("#effort", "complete")
    best = page.texts("#lines span")[0].split()[0]
    page.press("#lines button")
    wait_until(lambda: page.texts("#moves li") == ["b2", best])
    page.wait_for_text("#restore", "move 2")

    page.press("#undo")
    page.wait_for_moves(1)
    page.press("#analyze")
    page.wait_for_moves(2)
    assert page.texts(".rank") == []


def test_a_hidden_page_asks_for_no_analysis(programs: Programs, browser: Browser) -> None:
    url = programs.serve_people("gomoku", "h8 h9 j10 i9 g9", "--threads 1")
    page = browser.open(url)
    page.press("#analyze")
    page.wait_for(".rank:nth-child(3)")
    assert page.each("#analysis :is([role=status], [aria-live])", "1") == []
    page.assert_sound("analysis")
    page.resize(PHONE)
    page.assert_sound("analysis")

    page.evaluate(SET_HIDDEN, True)
    page.evaluate(COUNT_REQUESTS)
    time.sleep(1)
    assert page.evaluate("return window.asked") == 0
    page.evaluate(SET_HIDDEN, False)
    page.wait_for(".rank")
    assert page.evaluate("return window.asked") > 0
    call(url, "analyze", {"on": False})


def test_the_usual_table_shrinks_where_memory_is_short(programs: Programs) -> None:
    limited = 'ulimit -d 400000 && exec "$0" play classic --web --port 0 --threads 1'
    server = programs.start(["sh", "-c", limited, EVOKU])
    assert server.stdout
    url = address_in(server.stdout.readline())
    call(url, "move", {"move": "h8"})
    revision = call(url, "analyze", {"on": True})["revision"]
    wait_until(lambda: "lines" in call(url, "search", {"ply": 1, "revision": revision, "lines": 2}))
    status = Path(f"/proc/{server.pid}/status").read_text()
    most_kibibytes = int(status.split("VmHWM:")[1].split()[0])
    assert 45_000 < most_kibibytes < 200_000
