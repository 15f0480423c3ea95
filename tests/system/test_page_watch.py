"""The page of `train --watch`."""

import re
import signal
import subprocess

from browsers import Browser, Tab
from programs import Programs, address_in, call, finish, wait_until

SMALL_RUN = "quick --set population.size=8 --set measure.games=20 --threads 1"
TINY_RUN = "tictactoe --set population.size=8 --set measure.games=20 --threads 1"


def address_of(run: subprocess.Popen[str]) -> str:
    assert run.stderr
    return address_in(next(line for line in run.stderr if "Watch at" in line))


def watch(programs: Programs, generations: int) -> tuple[subprocess.Popen[str], str]:
    """Starts a run in the folder `a`, and returns it with its page's address."""
    run = programs.evoku(f"train {SMALL_RUN} --generations {generations} --out a --watch --port 0")
    return run, address_of(run)


def generations_done(programs: Programs) -> int:
    return len((programs.folder / "a/metrics.csv").read_text().splitlines()) - 1


def points_of_diversity(page: Tab) -> int:
    return int(sum(page.each("#chart-1 polyline", "each.points.length")))


def test_every_tab_keeps_the_end_of_a_run_and_follows_its_resumption(
    programs: Programs, browser: Browser
) -> None:
    run, url = watch(programs, 9999)
    tabs = [browser.open(url), browser.open(url)]
    tabs[1].wait_for("#board .piece.second")
    tabs[1].wait_for_text("#score", "95%")
    run.send_signal(signal.SIGINT)
    finish(run, 130)

    stopped_at = generations_done(programs)
    for page in tabs:
        page.bring_to_front()
        page.wait_for_text("#progress-text", f"{stopped_at} of 9999 · the run has ended")
        assert "Interrupted, and saved." in page.visible_text("#summary")

    # The page's own advice brings it back, and this time the run comes to its end.
    advice = re.search(r"evoku (resume .*)", tabs[1].visible_text("#summary"))
    assert advice
    total = stopped_at + 3
    printed, _ = finish(programs.evoku(f"{advice[1]} --generations {total} --threads 1"))
    for page in tabs:
        page.bring_to_front()
        page.wait_for_text("#progress-text", f"{total} of {total} · the run has ended")
        summary = page.visible_text("#summary")
        assert summary.startswith("Finished")
        assert all(line in summary for line in printed.splitlines())
        assert "Next:" in summary
        assert page.visible_text("#connection") == ""
        assert len(page.texts(".chart polyline")) == 3
        # A long run's curve is averaged down to at most 200 points.
        assert points_of_diversity(page) == total or points_of_diversity(page) >= 100
    tabs[1].assert_sound("watch")

    # Being watched and stopped has changed nothing.
    finish(programs.evoku(f"train {SMALL_RUN} --generations {total} --out b"))
    for name in ["best.genome", "metrics.csv"]:
        watched_bytes = (programs.folder / "a" / name).read_bytes()
        assert watched_bytes == (programs.folder / "b" / name).read_bytes()


def test_the_page_ends_on_the_terminals_score(programs: Programs, browser: Browser) -> None:
    # Only the first generation is measured in turn, and the last when the run ends.
    command = f"train {TINY_RUN} --set measure.every=999999 --watch"
    run = programs.evoku(f"{command} --generations 999999 --out a --port 0")
    url = address_of(run)
    page = browser.open(url)
    wait_until(lambda: points_of_diversity(page) > 1)
    assert page.visible_text("#score").endswith("at generation 1")
    port = call(url, "training")["port"]
    run.kill()
    run.wait()

    printed, _ = finish(programs.evoku(f"{command} --generations 8 --out b --port {port}"))
    page.wait_for_text("#progress-text", "8 of 8 · the run has ended")
    found = re.search(r"(\S+ \(95%.*\)) against \S+ (at generation 8)", printed)
    assert found
    assert page.visible_text("#score") == f"Score {found[1]} {found[2]}"


def test_another_run_on_the_port_shows_nothing_of_the_last(
    programs: Programs, browser: Browser
) -> None:
    run, url = watch(programs, 9999)
    page = browser.open(url)
    page.wait_for("#board .piece.second")
    port = call(url, "training")["port"]
    run.kill()
    run.wait()

    # With no generation to play, the next run has no game that could cover the old one.
    finish(programs.evoku(f"train {SMALL_RUN} --generations 1 --out b"))
    resumed = programs.evoku(f"resume b --watch --port {port}")
    page.wait_for_text("#title", "b · ")
    finish(resumed)
    assert page.squares(".cell:has(.piece)") == []
    assert page.texts(".seat span, #status") == ["Black", "White", ""]


def test_a_change_of_opponent_breaks_the_curve(programs: Programs, browser: Browser) -> None:
    settings = "--set measure.every=1 --set measure.opponent=classic"
    finish(programs.evoku(f"train {TINY_RUN} {settings} --generations 3 --out a"))
    run = programs.evoku(
        "resume a --set measure.opponent=random --generations 999999 --watch --port 0"
    )
    page = browser.open(address_of(run))
    page.wait_for_text("#measure", "after generation 3: measure.opponent classic to random")
    run.send_signal(signal.SIGINT)
    finish(run, 130)

    def assert_broken(shown: Tab, chart: str) -> None:
        assert len(shown.texts(f"{chart} .change")) == 1
        earlier, _later = shown.each(f"{chart} polyline", "each.points.length")
        assert earlier == 3

    assert_broken(page, "#chart-0")
    assert len(page.texts("#chart-1 polyline")) == 1
    page.assert_sound("changed")
    report = browser.open((programs.folder / "a/report.html").as_uri())
    assert_broken(report, "section > .chart.tall")
    assert "Score against classic, then random" in report.visible_text("h2")
    report.assert_sound("changed-report")


def test_a_killed_run_is_noticed_and_its_curves_stay(programs: Programs, browser: Browser) -> None:
    run, url = watch(programs, 9999)
    page = browser.open(url)
    page.wait_for_text("#score", "95%")
    port = call(url, "training")["port"]
    run.kill()
    page.wait_for_text("#connection", f"--watch --port {port}")
    assert points_of_diversity(page) > 0
    page.assert_sound("killed")
