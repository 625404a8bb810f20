"""`oriel export --serve`, asked on loopback."""

import re
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection

PAGE = ("export", "builtin:box", "--tracking", "-o", "site", "--serve")


@contextmanager
def served(oriel, *options: object) -> Iterator[int]:
    with oriel.start(*PAGE, *options) as process:
        try:
            line = next(line for line in process.stderr if line.startswith(("serving", "oriel: ")))
            address = re.search(r"127\.0\.0\.1:(\d+)", line)
            assert address, line
            yield int(address[1])
        finally:
            process.send_signal(signal.SIGINT)


def status_of(port: int, path: str, host: str = "127.0.0.1") -> int:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        # The server then closes first, which is what keeps its port taken afterwards.
        connection.request("GET", path, headers={"Host": host, "Connection": "close"})
        with connection.sock.dup() as stream:
            return int(b"".join(iter(lambda: stream.recv(1 << 20), b"")).split()[1])


def test_only_the_page_and_the_tracker_are_served_and_only_to_this_machines_names(oriel):
    with served(oriel) as port:
        tracker = oriel.folder / "site/oriel-tracker"
        assert {status_of(port, f"/oriel-tracker/{file.name}") for file in tracker.iterdir()} == {200}
        (tracker / "notes.txt").write_text("private")
        for path in ("/oriel-tracker/notes.txt", "/oriel-tracker/", "/oriel-tracker/../index.html"):
            assert status_of(port, path) == 404
        hosts = (f"127.0.0.1:{port}", "LocalHost:8080", f"other.example:{port}", "localhost.example")
        assert [status_of(port, "/", host) for host in hosts] == [200, 200, 403, 403]


def test_it_can_be_started_again_on_the_same_port(oriel):
    with served(oriel) as port:
        assert status_of(port, "/") == 200
    with served(oriel, "--port", port):
        assert status_of(port, "/") == 200
