"""How well nbmilter and bogofilter tell spam from ham, also when the spam is salted with ham's words."""

import base64
import bisect
import email
import email.message
import email.policy
import html
import quopri
import random
import re
import textwrap
from collections.abc import Callable
from pathlib import Path

from demo import made_up
from harness.site import Site

from .corpus import Corpus, Message, paths, write_index
from .measure import Table
from .peers import Bogofilter

FILLER_WORDS = 200

# Each message's score, and whether the filter flags it.
Verdicts = list[tuple[float, bool]]


def _trained_filters(site: Site, mail: list[Message]) -> dict[str, Callable[[list[Path]], Verdicts]]:
    site.run("train", "--index", write_index(site.dir, mail))
    peer = Bogofilter()
    peer.train(mail)

    def ours(files: list[Path]) -> Verdicts:
        index = site.dir / "unlabelled"
        index.write_text("".join(f"ham {file}\n" for file in files))
        return [(row["score"], row["verdict"] == "spam") for row in site.json("classify", "--index", index)]

    return {
        "nbmilter": ours,
        "bogofilter": lambda files: [(score, score >= peer.CUTOFF) for score in peer.scores(files)],
    }


def _ranking_error(ham: Verdicts, spam: Verdicts) -> str:
    """The share of ham and spam pairs that are in the wrong order. A tie counts as half."""
    spam_scores = sorted(score for score, _ in spam)
    halves = sum(
        bisect.bisect_left(spam_scores, score) + bisect.bisect_right(spam_scores, score) for score, _ in ham
    )
    return f"{halves / (2 * len(ham) * len(spam)):.4%}"


def _share(verdicts: Verdicts, flagged: bool) -> str:
    count = sum(verdict == flagged for _, verdict in verdicts)
    return f"{count:,} of {len(verdicts):,} ({count / len(verdicts):.2%})"


def accuracy(corpus: Corpus) -> Table:
    yield ["Split", "Filter", "Ranking error", "Ham flagged", "Spam missed"]
    for name, split in (("`sa`", corpus.mixed), ("`sa-shift`", corpus.shifted)):
        with Site() as site:
            for filter_name, judge in _trained_filters(site, split.train).items():
                ham, spam = judge(paths(split.test, "ham")), judge(paths(split.test, "spam"))
                yield [name, filter_name, _ranking_error(ham, spam), _share(ham, True), _share(spam, False)]


def _text_parts(file: Path) -> tuple[email.message.Message, list[tuple[email.message.Message, bytes]]]:
    mail = email.message_from_bytes(file.read_bytes())
    parts = (part for part in mail.walk() if part.get_content_type() in ("text/plain", "text/html"))
    return mail, [(part, part.get_payload(decode=True)) for part in parts]


def _rewrite(file: Path, filler: str, hidden: bool) -> bytes:
    """Puts the filler before the text of every text part. To hide it, plain text is first made HTML."""
    mail, parts = _text_parts(file)
    for part, content in parts:
        text, is_html = content.decode("latin-1"), part.get_content_subtype() == "html"
        if hidden and not is_html:
            text, is_html = f"<html><body><pre>{html.escape(text, quote=False)}</pre></body></html>", True
            part.set_type("text/html")
        if filler and is_html:
            # After an unclosed quote, the filler would land inside the attribute and then in plain view.
            body = re.search(r'(?i)<body(?:[^>"]|"[^">]*")*>', text)
            at = body.end() if body else 0
            style = ' style="display:none"' if hidden else ""
            text = f"{text[:at]}<div{style}>{filler}</div>{text[at:]}"
        elif filler:
            text = f"{filler}\n\n{text}"
        part.set_payload(_encode(text.encode("latin-1"), str(part["Content-Transfer-Encoding"])))
    return mail.as_bytes(policy=email.policy.compat32.clone(max_line_length=0))


def _encode(content: bytes, encoding: str) -> str:
    match encoding.strip().lower():
        case "base64":
            content = base64.encodebytes(content)
        case "quoted-printable":
            content = quopri.encodestring(content)
    return content.decode("ascii", "surrogateescape")


def _fillers(ham: list[Path], count: int) -> list[str]:
    """Passages from ham that neither filter has learned."""
    texts = (b" ".join(content for _, content in _text_parts(file)[1]) for file in ham)
    wordings = (re.findall(r"(?<!\S)[A-Za-z']+(?=[.,]?(?!\S))", text.decode("latin-1")) for text in texts)
    passages = [words[:FILLER_WORDS] for words in wordings if len(words) >= FILLER_WORDS]
    return [textwrap.fill(" ".join(words)) for words in random.Random(0).choices(passages, k=count)]


def salting(corpus: Corpus) -> Table:
    split = corpus.mixed
    spam = paths(split.test, "spam")
    fillers = _fillers(
        [message.path for message in split.test if message.group.startswith("easy-ham")], len(spam)
    )
    forms = {
        "Without filler": (False, False),
        "With visible filler": (True, False),
        "As HTML": (False, True),
        "As HTML with hidden filler": (True, True),
    }
    with Site() as site:
        filters = _trained_filters(site, split.train)
        ham = {name: judge(paths(split.test, "ham")) for name, judge in filters.items()}
        yield ["Test spam", *(f"{name}: {what}" for name in filters for what in ("missed", "ranking error"))]
        for form, (salted, hidden) in forms.items():
            messages = (
                _rewrite(file, filler if salted else "", hidden)
                for file, filler in zip(spam, fillers, strict=True)
            )
            files = sorted(made_up.write_folder(site.dir / form.replace(" ", "-"), messages).iterdir())
            row = [form]
            for name, judge in filters.items():
                verdicts = judge(files)
                row += [_share(verdicts, False), _ranking_error(ham[name], verdicts)]
            yield row
