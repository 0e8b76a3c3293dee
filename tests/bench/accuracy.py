"""How well nbmilter and bogofilter tell spam from ham, also when the spam is in disguise."""

import bisect
import shutil
from collections.abc import Callable
from pathlib import Path

from demo import made_up
from harness.site import Site

from .corpus import Corpus, Message, paths, write_index
from .disguises import Letter, Props
from .measure import Table
from .peers import Bogofilter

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


def disguises(corpus: Corpus) -> Table:
    split = corpus.mixed
    ham = [Letter.read(message.path) for message in split.test if message.group.startswith("easy-ham")]
    spam = [Letter.read(path) for path in paths(split.test, "spam")]
    props = Props(ham, spam)
    with Site() as site:
        filters = _trained_filters(site, split.train)
        yield ["Test mail", "Counted", *filters]
        kinds = ((props.disguises(), spam, "missed"), (props.hard_ham(), ham[: len(spam)], "flagged"))
        for forms, letters, mistake in kinds:
            for name, rewrite in forms.items():
                folder = made_up.write_folder(site.dir / "rewritten", map(rewrite, letters))
                files = sorted(folder.iterdir())
                shares = [_share(judge(files), mistake == "flagged") for judge in filters.values()]
                yield [name, mistake, *shares]
                shutil.rmtree(folder)
