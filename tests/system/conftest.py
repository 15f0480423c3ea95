"""Fixtures that start the real programs: evoku, Xvfb and Chromium. See docs/architecture.md."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import (
    BrowserContext,
    ConsoleMessage,
    Page,
    Playwright,
    expect,
    sync_playwright,
)
from programs import Programs

# A page narrower than this is a phone's, and takes touches.
PHONE_WIDTH_LIMIT = 500
QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: run by .ci/long, and not by .ci/run")


@pytest.fixture
def programs(tmp_path: Path) -> Iterator[Programs]:
    started = Programs(tmp_path)
    yield started
    started.end_all()


@pytest.fixture(scope="session")
def playwright() -> Iterator[Playwright]:
    # A busy machine is slow, and no test here is about time.
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        yield driver


class Browsers:
    """Opens pages, and remembers every error in their consoles."""

    def __init__(self, playwright: Playwright, folder: Path) -> None:
        self.playwright = playwright
        self.folder = folder
        self.contexts: list[BrowserContext] = []
        self.errors: list[str] = []

    def note_console_message(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(message.text)

    def open(self, url: str, size: tuple[int, int], display: str | None = None) -> Page:
        """A headless page, or one in a window on an X display. Narrow ones take touches."""
        width, height = size
        context = self.playwright.chromium.launch_persistent_context(
            self.folder / f"profile-{len(self.contexts)}",
            executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")),
            headless=display is None,
            args=[*QUIET_FLAGS, "--window-position=30,20"],
            env={**os.environ, "DISPLAY": display or ""},
            viewport={"width": width, "height": height},
            has_touch=display is None and width < PHONE_WIDTH_LIMIT,
        )
        self.contexts.append(context)
        page = context.pages[0]
        page.on("console", self.note_console_message)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(url)
        page.wait_for_selector(".cell")
        return page


@pytest.fixture
def browsers(playwright: Playwright, programs: Programs) -> Iterator[Browsers]:
    opened = Browsers(playwright, programs.folder)
    yield opened
    errors = list(opened.errors)
    for context in opened.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def display(programs: Programs) -> str:
    """The name of a new X display."""
    server = programs.start(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten", "tcp", "-noreset"],
        stderr=subprocess.DEVNULL,
    )
    assert server.stdout
    return f":{server.stdout.readline().strip()}"
