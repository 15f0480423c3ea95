"""Chromium and Firefox under Selenium, and a tab in either as a user handles it."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import ROOT, wait_until
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

Size = tuple[int, int]
DESKTOP = (1280, 800)
PHONE = (390, 844)
# A window with a side shorter than this is a phone's, and takes touches.
PHONE_LIMIT = 500
MOST_TAB_STOPS = 40

AXE = ROOT / ".ci/node_modules/axe-core/axe.min.js"
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
# Turns a breach of a page's content security policy into an error that the test hears of.
REPORT_BREACHES = """() => addEventListener("securitypolicyviolation", (event) => {
  throw new Error(`${event.violatedDirective} forbids ${event.blockedURI}`);
})"""
RUN_AXE = """
const describe = ({ impact, id, nodes }) => [impact, id, nodes[0].html, nodes[0].failureSummary];
window.axe.run({ preload: false, resultTypes: ["violations"] })
  .then(({ violations }) => arguments[0](violations.map(describe)));
"""
# A cell's column and row as it is seen, counted from the top left.
PLACE_IN_GRID = """[each.offsetLeft, each.offsetTop].map(
  (offset) => Math.round(offset / each.getBoundingClientRect().width))"""
# Lists the elements that reach past the window's sides, or whose text is cut off or spills out.
FIND_OVERFLOW = """
const width = document.documentElement.clientWidth;
const parts = document.querySelectorAll("body *:not(svg *, .scroll *, .grid *, option)");
return [...parts].filter((part) => {
  const { left, right } = part.getBoundingClientRect();
  const hasText = [...part.childNodes].some((node) => node instanceof Text && node.data.trim());
  const spills = hasText && part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 1;
  return left < -0.5 || right > width + 0.5 || spills;
}).map((part) => part.outerHTML.slice(0, 100));
"""


@dataclass(frozen=True)
class Setting:
    """What a page is seen in."""

    browser: str = "chromium"
    theme: str = "light"
    size: Size = DESKTOP

    def __str__(self) -> str:
        return f"{self.browser}-{self.theme}-{self.size[0]}"


def program(name: str) -> str:
    """The path of a program, which a variable such as FIREFOX_ESR may choose."""
    path = shutil.which(os.environ.get(name.upper().replace("-", "_"), name))
    assert path, f"{name} is not installed"
    return path


def start_chromium(theme: str, downloads: Path, display: str) -> WebDriver:
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.enable_bidi = True
    flags = [*QUIET_CHROMIUM, f"--blink-settings=preferredColorScheme={int(theme == 'light')}"]
    flags += ["--window-position=30,20", "--window-size=1340,1070"] if display else ["--headless"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    for flag in flags:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    environment = {**os.environ, "DISPLAY": display}
    service = webdriver.ChromeService(program("chromedriver"), env=environment)
    return webdriver.Chrome(options, service)


def start_firefox(theme: str, downloads: Path) -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference(
        "layout.css.prefers-color-scheme.content-override", int(theme == "light")
    )
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Browser:
    """A running browser, which remembers every error of its pages' scripts."""

    def __init__(self, setting: Setting, downloads: Path, display: str = "") -> None:
        self.setting = setting
        self.downloads = downloads
        if setting.browser == "firefox":
            self.driver = start_firefox(setting.theme, downloads)
        else:
            self.driver = start_chromium(setting.theme, downloads, display)
        # A busy machine is slow, and no test here is about time.
        self.driver.set_script_timeout(120)
        self.errors: list[str] = []
        self.driver.script.add_javascript_error_handler(
            lambda error: self.errors.append(error.text)
        )
        self.driver.script.pin(REPORT_BREACHES)
        self.has_tab = False

    def open(self, url: str, size: Size | None = None) -> "Tab":
        """Shows a page in a tab of its own, once it has been drawn."""
        if self.has_tab:
            self.driver.switch_to.new_window("tab")
        self.has_tab = True
        tab = Tab(self, size or self.setting.size)
        self.driver.get(url)
        tab.wait_for(".cell, section h2:not([id])")
        is_dark = tab.evaluate("return matchMedia('(prefers-color-scheme: dark)').matches")
        assert is_dark == (self.setting.theme == "dark")
        return tab

    def reset(self) -> None:
        """Leaves one blank tab and no download, for the next test."""
        first, *others = self.driver.window_handles
        for handle in others:
            self.driver.switch_to.window(handle)
            self.driver.close()
        self.driver.switch_to.window(first)
        self.driver.get("about:blank")
        self.has_tab = False
        self.errors.clear()
        for download in self.downloads.iterdir():
            download.unlink()


class Tab:
    """A page. Elements are named by CSS selectors, and every `wait_…` fails after a long while."""

    def __init__(self, browser: Browser, size: Size) -> None:
        self.browser = browser
        self.driver = browser.driver
        self.handle = self.driver.current_window_handle
        self.resize(size)

    def resize(self, size: Size) -> None:
        self.size = size
        viewport = {"width": size[0], "height": size[1]}
        self.driver.browsing_context.set_viewport(context=self.handle, viewport=viewport)

    def bring_to_front(self) -> None:
        self.driver.switch_to.window(self.handle)

    def evaluate(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector: str, expression: str) -> list[Any]:
        """The value of a JavaScript expression for `each` of the matching elements."""
        script = f"return [...document.querySelectorAll(arguments[0])].map((each) => {expression})"
        return list(self.evaluate(script, selector))

    def texts(self, selector: str) -> list[str]:
        return self.each(selector, "each.textContent")

    def visible_text(self, selector: str) -> str:
        return " ".join(self.each(selector, "each.checkVisibility() ? each.innerText : ''"))

    def squares(self, selector: str) -> list[str]:
        """The names of the matching cells, sorted."""
        return sorted(self.each(selector, "each.dataset.square"))

    def wait_for(self, selector: str) -> None:
        wait_until(lambda: self.each(selector, "1"), lambda: f"nothing matches {selector}")

    def wait_for_text(self, selector: str, text: str) -> None:
        wait_until(
            lambda: text in self.visible_text(selector),
            lambda: f"{selector} shows {self.visible_text(selector)!r} and not {text!r}",
        )

    def wait_for_moves(self, count: int) -> None:
        wait_until(lambda: len(self.texts("#moves li")) == count, lambda: self.texts("#moves li"))

    def press(self, selector: str) -> None:
        """Clicks an element or, on a phone, taps it."""
        element = self.find(selector)
        self.evaluate("arguments[0].scrollIntoView({ block: 'nearest' })", element)
        kind = "touch" if min(self.size) < PHONE_LIMIT else "mouse"
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to(element).pointer_down().pointer_up()
        actions.perform()

    def choose(self, *squares: str) -> None:
        """Presses these cells in turn, and a small one again to confirm it."""
        for square in squares:
            self.press(f"[data-square={square}]")
            if self.squares(".unconfirmed") == [square]:
                self.press(f"[data-square={square}]")

    def type(self, *keys: str) -> None:
        """Sends keys to whatever has the focus."""
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector: str) -> None:
        """Presses Tab, or Shift and Tab, until the focus is on this element."""
        is_behind = self.evaluate(
            "return document.activeElement.compareDocumentPosition(arguments[0])"
            " === Node.DOCUMENT_POSITION_PRECEDING",
            self.find(selector),
        )
        for _ in range(MOST_TAB_STOPS):
            if self.each(f"{selector}:focus", "1"):
                return
            keys = webdriver.ActionChains(self.driver, duration=0)
            if is_behind:
                keys.key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
            else:
                keys.send_keys(Keys.TAB).perform()
        raise AssertionError(f"Tab does not reach {selector}")

    def choose_by_keyboard(self, *squares: str) -> None:
        """Goes to each of these cells with the arrow keys, and presses Enter."""
        self.tab_to(".cell[tabindex='0']")
        for square in squares:
            (x, y), (to_x, to_y) = (
                self.each(selector, PLACE_IN_GRID)[0]
                for selector in [".cell:focus", f"[data-square={square}]"]
            )
            across = [Keys.RIGHT if to_x > x else Keys.LEFT] * abs(to_x - x)
            along = [Keys.DOWN if to_y > y else Keys.UP] * abs(to_y - y)
            self.type(*across, *along, Keys.ENTER)

    def select(self, selector: str, value: str) -> None:
        Select(self.find(selector)).select_by_value(value)

    def download(self, selector: str, name: str) -> Path:
        self.press(selector)
        path = self.browser.downloads / name
        wait_until(lambda: list(path.parent.iterdir()) == [path] and path.stat().st_size)
        return path

    def upload(self, path: Path) -> None:
        self.find("input[type=file]").send_keys(str(path))

    def assert_fits(self) -> None:
        assert self.evaluate(FIND_OVERFLOW) == []

    def assert_sound(self, name: str) -> None:
        """Checks that nothing is cut off, and that axe-core finds no serious fault.

        With SCREENSHOTS set to a folder, a picture is kept there.
        """
        if folder := os.environ.get("SCREENSHOTS"):
            setting = self.browser.setting
            stem = re.sub(r"\W", "-", f"{name}-{setting.browser}-{setting.theme}-{self.size[0]}")
            self.driver.save_screenshot(Path(folder, f"{stem}.png"))
        self.assert_fits()

        if not self.evaluate("return Boolean(window.axe)"):
            self.evaluate(AXE.read_text())
        faults = self.driver.execute_async_script(RUN_AXE)
        assert [fault for fault in faults if fault[0] in ("serious", "critical")] == []
