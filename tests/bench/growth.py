"""Whether time and memory grow with the amount of mail."""

import random
import string
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from demo import made_up
from demo.milter import events
from harness.site import Site

from .corpus import Corpus, paths
from .measure import Table, cost, megabytes
from .reloading import Reloader

MESSAGES_A_RELOAD = 1000
MESSAGES_A_CONNECTION = 10


def _variants(corpus: Corpus, label: str, total: int) -> Iterator[bytes]:
    """The label's share of `total` distinct messages, whose vocabulary keeps growing as real mail's does."""
    letters = string.ascii_lowercase.encode()
    for number in range(total):
        copy, at = divmod(number, len(corpus.messages))
        if corpus.messages[at].label == label:
            head, _, body = corpus.messages[at].path.read_bytes().partition(b"\n\n")
            headers = [
                line for line in head.split(b"\n") if not line.lower().startswith((b"from ", b"message-id:"))
            ]
            cipher = bytes.maketrans(letters, bytes(random.Random(copy).sample(letters, len(letters))))
            kept = len(body) * 9 // 10 if copy else len(body)
            identity = b"Message-ID: <%d@example.org>" % number
            yield b"\n".join([*headers, identity, b"", body[:kept] + body[kept:].translate(cipher)])


def _mailboxes(site: Site, corpus: Corpus, total: int) -> list[str]:
    arguments = []
    for label in ("ham", "spam"):
        arguments += [
            f"--{label}",
            str(made_up.write_mbox(site.dir / label, _variants(corpus, label, total))),
        ]
    return arguments


def training(corpus: Corpus) -> Table:
    yield ["Messages", "Wall time", "For each message", "Peak memory", "State folder"]
    for total in (10_000, 100_000):
        with Site() as site:
            peak = site.dir / "peak"
            train = site.command("train", *_mailboxes(site, corpus, round(total * corpus.scale)))
            timed = ["/usr/bin/time", "--format=%M", f"--output={peak}", *train]
            wall = cost(partial(subprocess.run, timed, stdout=sys.stderr, check=True)).wall
            stored = sum(site.status()[label] for label in ("ham", "spam"))
            size = sum(path.stat().st_size for path in site.state.rglob("*"))
            yield [
                f"{stored:,}",
                f"{wall:.1f} s",
                f"{1e6 * wall / stored:.0f} µs",
                f"{int(peak.read_text()) / 1024:.0f} MB",
                f"{size / 2**20:.0f} MB",
            ]


def memory(corpus: Corpus) -> Table:
    yield ["Messages served", "Reloads", "Resident", "Peak"]
    mail = [events(file.read_bytes()) for file in paths(corpus.messages)]
    total = round(1000 * corpus.scale) * MESSAGES_A_RELOAD
    with Site() as site:
        site.run("train", *_mailboxes(site, corpus, round(10_000 * corpus.scale)))
        reloader = Reloader(site)
        for served in range(MESSAGES_A_CONNECTION, total + 1, MESSAGES_A_CONNECTION):
            with site.connect() as milter:
                for number in range(served - MESSAGES_A_CONNECTION, served):
                    if "model" not in milter.play(mail[number % len(mail)]).status:
                        sys.exit("a message was not scored")
            if served in (total // 100, total // 10, total // 2, total):
                sizes = (f"{megabytes(reloader.daemon.pid, field):.1f} MB" for field in ("VmRSS", "VmHWM"))
                yield [f"{served:,}", f"{served // MESSAGES_A_RELOAD:,}", *sizes]
            if served % MESSAGES_A_RELOAD == MESSAGES_A_RELOAD // 2:
                reloader.reload()
