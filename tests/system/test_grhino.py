"""A match against GRhino, a real engine that speaks GTP."""

import json

import pytest
from programs import Programs, finish


@pytest.mark.parametrize("limit", ["1s", "1m+1s"])
def test_grhino_plays_a_whole_match(programs: Programs, limit: str) -> None:
    grhino = f"'engine:/usr/games/gtp-rhino --level=1@{limit}'"
    flags = "--game othello --games 10 --start-time 1m --time-margin 1m --json"
    output, notes = finish(programs.evoku(f"pit classic@3 {grhino} {flags}"))
    result = json.loads(output)
    assert result["forfeits"] == 0, notes
    assert result["wins"] + result["draws"] + result["losses"] == 10
