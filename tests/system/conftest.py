"""Fixtures that start the real programs: evoku, Xvfb and the browsers. See docs/architecture.md."""

import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pytest
from browsers import DESKTOP, PHONE, Browser, Setting
from programs import Programs

# Every test of a page runs in each of these. All but the first are left to `.ci/long`.
SETTINGS = [
    Setting(*choice)
    for choice in product(["chromium", "firefox"], ["light", "dark"], [DESKTOP, PHONE])
]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: run by .ci/long, and not by .ci/run")


@pytest.fixture
def programs(tmp_path: Path) -> Iterator[Programs]:
    started = Programs(tmp_path)
    yield started
    started.end_all()


@pytest.fixture(
    scope="session",
    params=[SETTINGS[0], *(pytest.param(rest, marks=pytest.mark.slow) for rest in SETTINGS[1:])],
    ids=str,
)
def shared_browser(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Browser]:
    started = Browser(request.param, tmp_path_factory.mktemp("downloads"))
    yield started
    started.driver.quit()


@pytest.fixture
def browser(shared_browser: Browser) -> Iterator[Browser]:
    """A headless browser. The test fails if a page's script does."""
    yield shared_browser
    errors = list(shared_browser.errors)
    shared_browser.reset()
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


@pytest.fixture
def window(display: str, tmp_path: Path) -> Iterator[Browser]:
    """Chromium in a window on the display."""
    started = Browser(Setting(), tmp_path, display)
    yield started
    started.driver.quit()
    assert started.errors == []
