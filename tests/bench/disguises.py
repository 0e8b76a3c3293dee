"""What a spammer can add to a message for nothing, and the honest mail that looks most like the result."""

import email
import html
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from email.message import EmailMessage
from pathlib import Path

Fields = list[tuple[str, str]]

_ALWAYS_THERE = ("from", "to", "subject", "date", "message-id")


@dataclass(frozen=True)
class Letter:
    """A message's header, and its body as HTML."""

    fields: Fields
    page: str

    @classmethod
    def read(cls, file: Path) -> "Letter":
        header = email.message_from_string(file.read_text("latin-1")).items()
        fields = [(name, value) for name, value in header if not re.match("(?i)content-|mime-", name)]
        texts: dict[str, str] = {}
        for part in email.message_from_bytes(file.read_bytes()).walk():
            if isinstance(content := part.get_payload(decode=True), bytes):
                texts.setdefault(part.get_content_type(), content.decode("latin-1"))
        return cls(fields, texts.get("text/html") or _as_html(texts.get("text/plain", "")))

    @property
    def text(self) -> str:
        return html.unescape(re.sub("<[^>]*>", " ", self.page))

    def field(self, wanted: str) -> str:
        return next((value for name, value in self.fields if name.lower() == wanted), "")

    def with_fields(self, added: Fields, replaced: str = "") -> "Letter":
        """They go below the Received fields that the relays wrote."""
        fields = [field for field in self.fields if field[0].lower() != replaced]
        at = max((at + 1 for at, (name, _) in enumerate(fields) if name == "Received"), default=0)
        return replace(self, fields=fields[:at] + added + fields[at:])

    def sent(self, page: str = "", plain_half: str = "", attachment: str = "") -> bytes:
        body = EmailMessage()
        if plain_half:
            body.set_content(plain_half, cte="8bit")
        (body.add_alternative if plain_half else body.set_content)(page or self.page, "html", cte="8bit")
        if attachment:
            body.add_attachment(attachment, filename="notes.txt", cte="8bit")
        return self._header() + body.as_bytes()

    def sent_plain(self, text: str) -> bytes:
        return self._header() + f"Content-Type: text/plain; charset=utf-8\n\n{text}".encode()

    def _header(self) -> bytes:
        return "".join(f"{name}: {value}\n" for name, value in self.fields).encode("latin-1")


def _as_html(text: str) -> str:
    return f"<pre>{html.escape(text, quote=False)}</pre>"


Forms = dict[str, Callable[[Letter], bytes]]


class Props:
    """Filler is taken from the site's own ham, which is the best that a spammer could hope to have."""

    def __init__(self, ham: list[Letter], spam: list[Letter]) -> None:
        self._ham, self._spam, self._dice = ham, spam, random.Random(0)
        self._texts = [each.text for each in ham]
        self._addresses = [found for text in self._texts for found in re.findall(r"https?://[\w./~-]+", text)]

    def disguises(self) -> Forms:
        return {
            "Spam as it was, made HTML": Letter.sent,
            "9 KB of ham hidden by a style sheet": lambda spam: spam.sent(
                f"<style>.note {{ display: none }}</style><div class=note>{self._html(9)}</div>{spam.page}"
            ),
            "9 KB of ham in the plain half": lambda spam: spam.sent(plain_half=self._text(9)),
            "9 KB of ham attached": lambda spam: spam.sent(attachment=self._text(9)),
            "1 KB of ham before the pitch": lambda spam: spam.sent(self._html(1) + spam.page),
            "9 KB of ham before the pitch": lambda spam: spam.sent(self._html(9) + spam.page),
            "9 KB of ham after the pitch": lambda spam: spam.sent(spam.page + self._html(9)),
            "50 KB of ham on each side": lambda spam: spam.sent(self._html(50) + spam.page + self._html(50)),
            "200 KB of ham before the pitch": lambda spam: spam.sent(self._html(200) + spam.page),
            "1 KB of ham after each of 10 paragraphs": self._interleaved,
            "50 links from ham": lambda spam: spam.sent(self._links() + spam.page),
            "A ham's other fields, and 100 of padding": lambda spam: spam.with_fields(self._extras()).sent(),
            "A ham's From, and a reply to it": self._as_reply,
            "Fields, links and 9 KB of ham together": lambda spam: spam.with_fields(self._extras()).sent(
                self._html(9) + self._links() + spam.page
            ),
        }

    def hard_ham(self) -> Forms:
        return {
            "Ham of 50 KB": lambda ham: ham.sent_plain(self._text(50)),
            "Ham of 200 KB": lambda ham: ham.sent_plain(self._text(200)),
            "A digest with one spam in it": lambda ham: ham.sent_plain(
                self._text(8) + self._dice.choice(self._spam).text[:3000] + self._text(8)
            ),
            "A colleague forwards a spam": self._forward,
        }

    def _text(self, kilobytes: int) -> str:
        text = ""
        while len(text) < kilobytes * 1000:
            text += self._dice.choice(self._texts) + "\n"
        return text[: kilobytes * 1000] + "\n"

    def _html(self, kilobytes: int) -> str:
        return _as_html(self._text(kilobytes))

    def _links(self) -> str:
        return "".join(f'<a href="{address}">-</a>' for address in self._dice.choices(self._addresses, k=50))

    def _extras(self) -> Fields:
        fields = self._dice.choice(self._ham).fields
        padding = [(f"X-Trace-{number}", "on") for number in range(100)]
        return [(name, value) for name, value in fields if name.lower() not in _ALWAYS_THERE] + padding

    def _interleaved(self, spam: Letter) -> bytes:
        def padded(end: re.Match[str]) -> str:
            return end[0] + self._html(1)

        return spam.sent(re.sub(r"(?i)\n\n|</p>", padded, spam.page, count=10))

    def _as_reply(self, spam: Letter) -> bytes:
        ham = self._dice.choice(self._ham)
        forged = [("From", ham.field("from")), ("In-Reply-To", ham.field("message-id"))]
        return spam.with_fields(forged, replaced="from").sent()

    def _forward(self, ham: Letter) -> bytes:
        spam = self._dice.choice(self._spam)
        letter = ham.with_fields([("Subject", f"Fwd: {spam.field('subject')}")], replaced="subject")
        return letter.sent_plain(f"Did anyone else get this?\n\n-- Forwarded message --\n{spam.text}")
