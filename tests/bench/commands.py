"""The wall time of every other command, on four kinds of made-up mail."""

import email.parser
import email.policy
import math
import random
from collections.abc import Callable
from email.message import EmailMessage
from functools import partial

from demo import made_up
from harness.site import Site

from .corpus import Corpus
from .measure import Table, cost
from .reloading import Reloader

ROUNDS = 5
TEXTBOOK = ("occurrence", "subject", "logistic")


def _plain(dice: random.Random, label: str) -> EmailMessage:
    source = (made_up.spam if label == "spam" else made_up.ham)(1, dice.getrandbits(32))[0]
    mail = email.parser.BytesParser(EmailMessage, policy=email.policy.default).parsebytes(source)
    assert isinstance(mail, EmailMessage)
    return mail


def _words(mail: EmailMessage) -> list[str]:
    return [
        word
        for part in mail.walk()
        if part.get_content_type() == "text/plain"
        for word in part.get_payload(decode=True).decode().split()
    ]


def _newsletter(dice: random.Random, label: str) -> EmailMessage:
    mail = _plain(dice, label)
    words, page = _words(mail), ""
    while len(page) < 100_000:
        page += (
            f'<tr><td style="padding:{dice.randrange(30)}px;font-family:Arial,sans-serif;color:#333">\n'
            f'<a href="https://news.example/c/{dice.getrandbits(96):x}"><b>{dice.choice(words)}</b></a>\n'
            f"<p>{' '.join(dice.choices(words, k=12))}&nbsp;</p></td></tr>\n"
        )
    mail.clear_content()
    mail.set_content(
        f"<html><body><table>{page}</table></body></html>", subtype="html", cte="quoted-printable"
    )
    return mail


def _chinese(dice: random.Random, label: str) -> EmailMessage:
    mail = _plain(dice, label)
    first = 0x4E00 + (500 if label == "spam" else 0)
    lines = ("".join(chr(first + dice.randrange(2500)) for _ in range(30)) + "。\n" for _ in range(50))
    mail.clear_content()
    mail.set_content("".join(lines), charset="gb18030", cte="base64")
    return mail


def _attachment(dice: random.Random, label: str) -> EmailMessage:
    mail = _plain(dice, label)
    mail.add_attachment(dice.randbytes(15 << 20), "application", "pdf", filename="scan.pdf")
    return mail


# The maker of each kind, and how many messages of a class it makes. A model takes 20.
KINDS: dict[str, tuple[Callable[[random.Random, str], EmailMessage], int]] = {
    "Short plain": (_plain, 500),
    "100 KB HTML": (_newsletter, 200),
    "Chinese": (_chinese, 500),
    "20 MB attachment": (_attachment, 5),
}
FILLER = 40


def _times(make: Callable[[random.Random, str], EmailMessage], count: int) -> dict[str, str]:
    dice, times = random.Random(0), {}
    with Site() as site:

        def record(name: str, work: Callable[[], object], rounds: int = 1) -> None:
            times[name] = f"{1e3 * cost(work, rounds).wall:,.1f} ms"

        inbox = site.dir / "vmail/user/Maildir"
        for label, folder in (("ham", inbox), ("spam", inbox / ".Junk")):
            makers = [make] * count + [_plain] * (FILLER - count)
            made_up.write_maildir(folder, (maker(dice, label).as_bytes() for maker in makers))
        folders = ("--ham", inbox / "cur", "--spam", inbox / ".Junk/cur")
        unseen = sorted(
            made_up.write_folder(
                site.dir / "unseen", (make(dice, "spam").as_bytes() for _ in range(ROUNDS))
            ).iterdir()
        )
        times["Messages of the kind"] = f"{2 * count:,}"

        scan = partial(site.run, "train", "--if-new", "--mail-root", site.dir / "vmail")
        record("`train --if-new --mail-root`", scan)
        record("The same, with nothing new", scan)
        record("`classify`, all", partial(site.run, "classify", *folders[1::2]))
        record("`classify`, one", partial(site.run, "classify", unseen[0]), ROUNDS)
        record("`explain`, one", partial(site.run, "explain", unseen[0]), ROUNDS)
        reported, forgotten = iter(unseen), iter(unseen)
        record("`learn`, one", lambda: site.run("learn", "--spam", next(reported)), ROUNDS)
        record("`forget`, one", lambda: site.run("forget", next(forgotten)), ROUNDS)
        record("`status`", partial(site.run, "status"), ROUNDS)
        record("`export`", partial(site.run, "export", site.dir / "export"))
        record("`evaluate`", partial(site.run, "evaluate"))
        record("`terms`", partial(site.run, "terms", "--class", "spam"))
        reloader = Reloader(site)
        record("Reload", reloader.reload, ROUNDS)
        for message in (inbox / "cur").iterdir():
            site.send(message.read_bytes())
        record("`doctor`", partial(site.run, "doctor", status=None), ROUNDS)
        reloader.daemon.stop()
        for command in ("check-config", "history", "stats"):
            record(f"`{command}`", partial(site.run, command), ROUNDS)
        record("`rollback`", partial(site.run, "rollback"))
        for classifier in TEXTBOOK:
            site.configure(classifier=classifier)
            record(f"`train`, {classifier}", partial(site.run, "train", "--force"))
            record(f"`classify`, all, {classifier}", partial(site.run, "classify", *folders[1::2]))
    return times


def commands(corpus: Corpus) -> Table:
    columns = [_times(make, math.ceil(count * corpus.scale)) for make, count in KINDS.values()]
    yield ["Command", *KINDS]
    for name in columns[0]:
        yield [name, *(column[name] for column in columns)]
