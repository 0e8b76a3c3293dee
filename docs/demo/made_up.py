"""Made-up mail. A seed gives the same messages throughout a day, and another seed gives unseen ones."""

import email.utils
import itertools
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

GTUBE = "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X"

_TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
_NAMES = (
    "ada bruno chen dora emil farah goran hana ivo jade kofi lena milo nora omar pia rui sara teo uma".split()
)
_MAILERS = ("Quill 4.2", "Postbird 11", "WebMail/7", "Courier Desk 2", "BulkWing 9", "MassSend Pro")
_EVERYDAY = """
the a to and of you your for is in it on this that with we are be have will can our now today please here
more about from at all new time just get see one week next first very good day make know need want back
information order account send email number help people best free offer money price call thanks soon
""".split()


@dataclass(frozen=True)
class _Kind:
    name: str
    domains: tuple[str, ...]
    html_share: float
    mailer_weights: tuple[int, ...]
    topics: tuple[str, ...]


_HAM = _Kind(
    "ham",
    ("example.org", "lists.example.org", "office.example", "club.example", "webmail.example", "shop.example"),
    0.25,
    (6, 6, 4, 3, 1, 0),
    (
        """meeting agenda minutes budget quarter review draft schedule colleague project deadline slides
        proposal feedback tuesday thursday room notes planning summary contract approved hiring workshop""",
        """patch compiler kernel commit branch merge regression build release server backup database
        migration logs timeout upgrade config benchmark library crash debug rollback staging reviewer""",
        """dinner weekend garden recipe birthday grandma picnic holiday photos train station cousin
        concert tickets bicycle weather sunday kitchen neighbours puppy school homework visit bread""",
        """rehearsal choir match referee volunteers committee newsletter library chapter reading trail
        hike members season fixtures practice hall annual raffle coach tournament score pitch rota""",
        """invoice receipt parcel shipped tracking warehouse refund statement booking reservation payment
        delivery address confirmed itinerary departure subscription renewal balance quantity courier""",
    ),
)
_SPAM = _Kind(
    "spam",
    (
        "deals.example",
        "winner.example",
        "promo.example.net",
        "secure.example",
        "webmail.example",
        "shop.example",
    ),
    0.6,
    (1, 1, 4, 2, 6, 6),
    (
        """winner lottery prize claim million congratulations jackpot selected lucky cash reward voucher
        sweepstakes instantly exclusive bonus casino spins guaranteed urgent gift expires unclaimed""",
        """pills pharmacy discount miracle slimming prescription cheapest herbal potency discreet cure
        supplement doctors secret results overnight generic bottle trial formula amazing youthful""",
        """verify password suspended unusual login security confirm immediately locked click billing
        mailbox quota validate credentials alert payment expired restore unauthorized final warning""",
        """beneficiary inheritance barrister transfer funds confidential deceased consignment percent
        bank widow partnership trust dollars diplomat urgent assistance kindly fee deposit estate""",
        """crypto profit investment returns wealth trading loan approved credit debt mortgage rates
        replica watches luxury wholesale clearance bargain unsubscribe limited earn income guaranteed""",
    ),
)


def message(body: str = "Hello.", subject: str = "Hello", **headers: str) -> bytes:
    """A plain message. An underscore in a header's name stands for a hyphen."""
    fields = {"From": "sender@example.org", "To": "user@example.test", "Subject": subject}
    fields |= {name.replace("_", "-"): value for name, value in headers.items()}
    return ("".join(f"{name}: {value}\n" for name, value in fields.items()) + f"\n{body}\n").encode()


def ham(count: int, seed: int = 0, topic: str = "") -> list[bytes]:
    """`topic` is words to write about in place of the usual ones."""
    return [_compose(_HAM, _SPAM, f"{seed}.{number}", topic) for number in range(count)]


def spam(count: int, seed: int = 0, topic: str = "") -> list[bytes]:
    return [_compose(_SPAM, _HAM, f"{seed}.{number}", topic) for number in range(count)]


def _compose(kind: _Kind, other: _Kind, serial: str, topic: str) -> bytes:
    dice = random.Random(f"{kind.name} {serial} {topic}")
    own, borrowed = (topic or dice.choice(kind.topics)).split(), dice.choice(other.topics).split()

    def words(count: int) -> str:
        return " ".join(
            dice.choice(pool) for pool in dice.choices((own, borrowed, _EVERYDAY), (42, 3, 55), k=count)
        )

    name, domain = dice.choice(_NAMES), dice.choice(kind.domains)
    paragraphs = [
        "\n".join(f"{words(dice.randint(5, 9)).capitalize()}." for _ in range(dice.randint(2, 4)))
        for _ in range(dice.randint(2, 4))
    ]
    link = f"https://{domain}/{dice.choice(own)}/{dice.randrange(1000)}"
    mail = EmailMessage()
    mail["From"] = f"{name.title()} <{name}@{domain}>"
    mail["To"] = f"{dice.choice(_NAMES)}@example.test"
    mail["Subject"] = f"{dice.choice(own).capitalize()} {words(dice.randint(2, 5))}"
    mail["Date"] = email.utils.format_datetime(_TODAY - timedelta(seconds=dice.randrange(60 * 86400)))
    mail["Message-ID"] = f"<{dice.getrandbits(64):016x}@{domain}>"
    mail["X-Mailer"] = dice.choices(_MAILERS, kind.mailer_weights)[0]
    mail["Comments"] = "made up for testing"
    encoding = dice.choice(("8bit", "8bit", "quoted-printable", "base64"))
    mail.set_content("\n\n".join([*paragraphs, link, name.title()]), cte=encoding)
    if dice.random() < kind.html_share:
        page = "".join(f"<p>{paragraph}</p>\n" for paragraph in paragraphs)
        mail.add_alternative(
            f'<html><body>{page}<a href="{link}">{words(2)}</a></body></html>', subtype="html"
        )
        mail.set_boundary(f"part-{dice.getrandbits(48):012x}")
    return mail.as_bytes()


def write_folder(folder: Path, messages: Iterable[bytes], suffix: str = ".eml") -> Path:
    """Adds one file for each message."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in zip(itertools.count(len(list(folder.iterdir()))), messages):
        (folder / f"{number:06}{suffix}").write_bytes(text)
    return folder


def write_maildir(folder: Path, messages: Iterable[bytes], flags: str = "S") -> Path:
    """Adds the messages to `cur`, by default as read."""
    for part in ("new", "tmp"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    write_folder(folder / "cur", messages, f".made-up:2,{flags}")
    return folder


def write_mbox(path: Path, messages: Iterable[bytes]) -> Path:
    separator = f"From sender@example.org {_TODAY.ctime()}\n".encode()
    path.write_bytes(
        b"".join(separator + re.sub(rb"(?m)^(>*From )", rb">\1", text) + b"\n" for text in messages)
    )
    return path
