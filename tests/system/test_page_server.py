"""The page's server, with no browser."""

import socket
from urllib.parse import urlparse

from programs import Programs, call


def test_refusals_reach_the_client_and_an_idle_connection_blocks_nobody(programs: Programs) -> None:
    url = programs.serve("")
    address = ("127.0.0.1", urlparse(url).port or 0)
    head = b"POST /api/move HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with socket.create_connection(address):
        for request, status in [
            (head + b"Content-Length: 3000000\r\n\r\n" + b" " * 3_000_000, b"413"),
            (head + b"Content-Length: 3000000\r\n\r\n", b"413"),
            (head + b"Cookie: " + b"a" * 1_000_000, b"431"),
            (b"\x16\x03\x01\x02\x00", b"400"),
        ]:
            with socket.create_connection(address) as connection:
                connection.sendall(request)
                assert connection.recv(12) == b"HTTP/1.1 " + status
        assert call(url, "move", {"move": "h8"})["moves"] == ["h8"]
