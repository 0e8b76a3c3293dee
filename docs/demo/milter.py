"""The MTA's side of the milter protocol."""

import contextlib
import re
import socket
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

Address = Path | tuple[str, int]
Event = tuple[bytes, bytes]

ALL_OPTIONS = 0x1FFFFF
_ALL_ACTIONS = 0x1FF
_KEEP_LEADING_SPACE = 0x100000
_CHUNK = 65535
_TIMEOUT = 60

# For each event, the options by which a filter declines it, and declines to answer it.
_OPTIONS = {
    b"C": (0x1, 0x1000),
    b"H": (0x2, 0x2000),
    b"M": (0x4, 0x4000),
    b"R": (0x8, 0x8000),
    b"T": (0x200, 0x10000),
    b"L": (0x20, 0x80),
    b"N": (0x40, 0x40000),
    b"B": (0x10, 0x80000),
    b"E": (0, 0),
}
_VERDICTS = {b"a": "accept", b"r": "reject", b"t": "tempfail", b"d": "discard"}


def connect(address: Address) -> socket.socket:
    if isinstance(address, tuple):
        connection = socket.create_connection(address, _TIMEOUT)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(str(address))
    except OSError:
        connection.close()
        raise
    connection.settimeout(_TIMEOUT)
    return connection


@dataclass
class Outcome:
    """What the filter asked for. `action` stays empty until the filter has decided."""

    action: str = ""
    reply: str = ""
    quarantine: str | None = None
    added: list[tuple[str, str]] = field(default_factory=list)
    changed: list[tuple[str, int, str]] = field(default_factory=list)
    deleted: list[tuple[str, int]] = field(default_factory=list)

    @property
    def headers(self) -> dict[str, str]:
        return dict(self.added)

    @property
    def status(self) -> dict[str, str]:
        """The key=value pairs of X-Spam-Status."""
        return dict(re.findall(r"(\w+)=(\S+)", self.headers["X-Spam-Status"]))

    def note(self, code: bytes, data: bytes) -> None:
        index = 0
        if code in (b"i", b"m"):
            index, data = int.from_bytes(data[:4]), data[4:]
        text, *rest = data.decode(errors="surrogateescape").split("\0")
        if code in (b"h", b"i"):
            self.added.append((text, rest[0].lstrip()))
        elif code == b"m" and rest[0]:
            self.changed.append((text, index, rest[0].lstrip()))
        elif code == b"m":
            self.deleted.append((text, index))
        elif code == b"q":
            self.quarantine = text
        elif code == b"y":
            self.action, self.reply = "reject" if text.startswith("5") else "tempfail", text
        elif code in _VERDICTS:
            self.action = _VERDICTS[code]


def packet(code: bytes, data: bytes = b"") -> bytes:
    return struct.pack("!I", 1 + len(data)) + code + data


def _strings(*texts: str) -> bytes:
    return b"".join(text.encode(errors="surrogateescape") + b"\0" for text in texts)


def events(
    message: bytes,
    sender: str = "sender@example.org",
    recipients: Sequence[str] = ("user@example.test",),
    user: str | None = None,
    queue_id: str = "4F2A91C07B",
) -> list[Event]:
    """What an MTA makes of a message. `user` is the name that the sender logged in with."""
    head, *body = re.split(rb"(?m)^\n", message.replace(b"\r\n", b"\n"), maxsplit=1)
    text = b"".join(body).replace(b"\n", b"\r\n")
    headers = re.findall(rb"(?m)^([!-9;-~]+):(.*(?:\n[ \t].*)*)", head.replace(b"\0", b""))
    return [
        (b"D", b"M" + (_strings("{auth_authen}", user) if user else b"")),
        (b"M", _strings(f"<{sender}>")),
        *((b"R", _strings(f"<{recipient}>")) for recipient in recipients),
        (b"T", b""),
        *((b"L", b"%s\0%s\0" % header) for header in headers),
        (b"N", b""),
        *((b"B", text[at : at + _CHUNK]) for at in range(0, len(text), _CHUNK)),
        (b"D", b"E" + _strings("i", queue_id)),
        (b"E", b""),
    ]


class Milter:
    """One connection, which may carry many messages. Postfix's own pickup is client 127.0.0.1, port 0."""

    def __init__(
        self, address: Address, client: str = "192.0.2.7", port: int = 40000, offer: int = ALL_OPTIONS
    ) -> None:
        self.socket = connect(address)
        self._input = self.socket.makefile("rb")
        self._unsent = [packet(b"O", struct.pack("!III", 6, _ALL_ACTIONS, offer))]
        self.actions, self.options = struct.unpack("!II", self._receive()[1][4:12])
        family = b"6" if ":" in client else b"4"
        origin = _strings("client.example.org") + family + struct.pack("!H", port) + _strings(client)
        self.greeting = self.play([(b"C", origin), (b"H", _strings("client.example.org"))])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, message: bytes, **envelope: Any) -> Outcome:
        return self.greeting if self.greeting.action else self.play(events(message, **envelope))

    def play(self, script: Iterable[Event]) -> Outcome:
        """Sends events until the filter decides. A message may be played in several pieces."""
        outcome, skipped = Outcome(), None
        for code, data in script:
            declined, unanswered = _OPTIONS.get(code, (0, 0))
            if self.options & declined or code == skipped:
                continue
            if code == b"L" and not self.options & _KEEP_LEADING_SPACE:
                data = data.replace(b"\0 ", b"\0", 1)
            self._unsent.append(packet(code, data))
            if code in _OPTIONS and not self.options & unanswered:
                if self._answer(outcome) == b"s":
                    skipped = code
                if code == b"E" and not outcome.action:
                    outcome.action = "accept"
                if outcome.action:
                    break
        self._flush()
        return outcome

    def abort(self) -> None:
        self.play([(b"A", b"")])

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.play([(b"Q", b"")])
        self._input.close()
        self.socket.close()

    def _answer(self, outcome: Outcome) -> bytes:
        while True:
            code, data = self._receive()
            outcome.note(code, data)
            if outcome.action or code in (b"c", b"s"):
                return code

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, []
        if unsent:
            self.socket.sendall(b"".join(unsent))

    def _receive(self) -> Event:
        self._flush()
        data = self._input.read(int.from_bytes(self._input.read(4)))
        if not data:
            raise ConnectionError("the filter closed the connection")
        return data[:1], data[1:]
