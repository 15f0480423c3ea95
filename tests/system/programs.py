"""Starts programs in a scratch folder, and ends those that are left."""

import json
import os
import re
import shlex
import subprocess
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
# A build with all features.
EVOKU = str(Path(os.environ.get("EVOKU", ROOT / "target/debug/evoku")).resolve())


class Programs:
    """The programs of one test, which all run in its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.started: list[subprocess.Popen[str]] = []

    def start(
        self, command: list[str], display: str = "", stderr: int = subprocess.PIPE
    ) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env={**os.environ, "DISPLAY": display},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
        self.started.append(process)
        return process

    def evoku(self, arguments: str, display: str = "") -> subprocess.Popen[str]:
        return self.start([EVOKU, *shlex.split(arguments)], display)

    def serve(self, arguments: str) -> str:
        """Starts `evoku play --web`, and returns its address."""
        server = self.evoku(f"play --web --port 0 {arguments}")
        assert server.stdout
        return address_in(server.stdout.readline())

    def serve_people(self, game: str, record: str = "-", flags: str = "") -> str:
        """Serves a game between two people, which goes on from a line of moves or a PDN record."""
        url = self.serve(f"classic --game {game} {flags}")
        call(url, "new", {"game": game, "seats": [{"player": "human", "level": 1}] * 2})
        extension = "pdn" if record.startswith("[") else "txt"
        call(url, f"open?game={game}&format={extension}&number=1", record.encode())
        return url

    def end_all(self) -> None:
        for process in reversed(self.started):
            process.terminate()
            process.wait(30)


def address_in(line: str) -> str:
    found = re.search(r"http://127\.0\.0\.1:\d+/", line)
    assert found, line
    return found[0]


def finish(process: subprocess.Popen[str], code: int = 0) -> tuple[str, str]:
    """Waits for this exit code, and returns stdout and stderr."""
    output, errors = process.communicate(timeout=120)
    assert process.returncode == code, output + errors
    return output, errors


def call(url: str, path: str, body: object = None) -> Any:
    """Asks the server directly, through no proxy."""
    if isinstance(body, bytes):
        data, media_type = body, "application/octet-stream"
    else:
        data, media_type = None if body is None else json.dumps(body).encode(), "application/json"
    request = urllib.request.Request(f"{url}api/{path}", data, {"Content-Type": media_type})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


def wait_until(is_ready: Callable[[], object], describe: Callable[[], object] = str) -> None:
    """Waits for a condition. If it never holds, `describe` says how things stand instead."""
    deadline = time.monotonic() + float(os.environ.get("PATIENCE", "120"))
    while not is_ready():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)
