"""What the rules on an unverified From cost honest mail and gain on forged spam.

The corpus is older than DKIM, so the results are made up: in training, all ham but list mail has passed.
"""

import email
import email.utils
import re
from collections import Counter
from collections.abc import Iterable

from demo import made_up
from harness.site import Site

from .corpus import Corpus, paths
from .measure import Table


def _author(message: bytes) -> str:
    return email.utils.parseaddr(str(email.message_from_bytes(message)["from"]))[1].lower()


def _is_from_list(message: bytes) -> bool:
    header = email.message_from_bytes(message)
    return any(name in header for name in ("list-id", "list-post", "mailing-list", "x-mailing-list"))


def _with_field(message: bytes, name: str, value: str) -> bytes:
    header, gap, body = re.sub(rb"\AFrom .*\n", b"", message).partition(b"\n\n")
    header = re.sub(rb"(?im)^%s:.*\n([ \t].*\n)*" % name.encode(), b"", header + b"\n")
    return f"{name}: {value}\n".encode(errors="replace") + header + gap[1:] + body


def _checked(message: bytes, *results: str) -> bytes:
    domain = _author(message).rpartition("@")[2]
    arrival = " ".join(["checked", *(f"{result}:{domain}" for result in results)])
    return _with_field(message, "X-Nbmilter-Arrival", arrival)


def forgery(corpus: Corpus) -> Table:
    ham, spam, test_ham, test_spam = (
        [path.read_bytes() for path in paths(half, label)]
        for half in (corpus.mixed.train, corpus.mixed.test)
        for label in ("ham", "spam")
    )
    familiar = Counter(_author(each) for each in ham if not _is_from_list(each)).most_common(1)[0][0]
    kinds: list[tuple[str, Iterable[bytes], list[str]]] = [
        ("List ham that fails DKIM and DMARC", filter(_is_from_list, test_ham), ["dkim=fail", "dmarc=fail"]),
        ("Other ham, no longer signed", (each for each in test_ham if not _is_from_list(each)), []),
        ("Spam with the most familiar From", (_with_field(each, "From", familiar) for each in test_spam), []),
    ]
    yield ["Mail", "Messages", "Flagged without a verifier", "With one"]
    with Site() as site:
        site.train([each if _is_from_list(each) else _checked(each, "dkim=pass") for each in ham], spam)

        def flagged(name: str, messages: list[bytes]) -> str:
            rows = site.json("classify", made_up.write_folder(site.dir / name, messages))
            return str(sum(row["verdict"] == "spam" for row in rows))

        for number, (kind, some, results) in enumerate(kinds):
            plain = list(some)
            checked = [_checked(each, *results) for each in plain]
            yield [
                kind,
                str(len(plain)),
                flagged(f"plain-{number}", plain),
                flagged(f"checked-{number}", checked),
            ]
