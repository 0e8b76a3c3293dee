"""Stand-ins for a site's other spam filter. Each calls every message spam, in the usual headers."""

import socket
import socketserver
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from demo.milter import packet

VERDICT = {b"X-Spam": b"Yes", b"X-Spam-Flag": b"YES", b"X-Spam-Status": b"Yes, score=9.0 required=5.0"}


class AsMilter(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        version, may_add_headers = 6, 1
        while command := self.rfile.read(int.from_bytes(self.rfile.read(4)))[:1]:
            if command == b"O":
                self.wfile.write(packet(b"O", struct.pack("!III", version, may_add_headers, 0)))
            elif command not in b"ADKQ":
                added = [packet(b"h", b"%s\0%s\0" % header) for header in VERDICT.items() if command == b"E"]
                self.wfile.write(b"".join([*added, packet(b"c")]))


def as_relay_to(port: int) -> type[socketserver.StreamRequestHandler]:
    """For a content filter or a proxy filter, which hands the mail back over SMTP."""

    class AsRelay(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port)) as onward, onward.makefile("rb") as replies:
                for reply in replies:
                    self.wfile.write(reply)
                    if reply.startswith(b"354"):
                        header = [b"%s: %s\r\n" % field for field in VERDICT.items()]
                        onward.sendall(b"".join([*header, *iter(self.rfile.readline, b".\r\n"), b".\r\n"]))
                    elif reply[3:4] != b"-":
                        if not (command := self.rfile.readline()):
                            return
                        onward.sendall(command)

    return AsRelay


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True


@contextmanager
def other_filter(role: type[socketserver.StreamRequestHandler], port: int = 0) -> Iterator[int]:
    """Gives the port that it listens on."""
    with _Server(("127.0.0.1", port), role) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
