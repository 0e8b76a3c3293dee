"""Replays mail in order of arrival, and counts mistakes with and without instant corrections.

usage: python3 -m bench.replay INDEX LEARNED REPLAYED
INDEX lists "spam PATH" and "ham PATH" in order of arrival. Each file starts with an mbox "From " line.
"""

import sys
from collections import Counter, deque
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from harness.site import Site

USER = "owner"
REPORT_DELAY = timedelta(minutes=10)
LOOK_AHEAD = 60


@dataclass
class Mail:
    label: str
    path: Path
    arrived: datetime


def read_index(index: Path, count: int) -> list[Mail]:
    mail = []
    for label, name in map(str.split, index.read_text().splitlines()[:count]):
        with open(index.parent / name, "rb") as file:
            stamp = b" ".join(file.readline().split()[-5:]).decode()
        mail.append(Mail(label, index.parent / name, datetime.strptime(stamp, "%a %b %d %H:%M:%S %Y")))
    return mail


def write_index(site: Site, mail: list[Mail]) -> Path:
    (site.dir / "index").write_text("".join(f"{each.label} {each.path}\n" for each in mail))
    return site.dir / "index"


def verdicts(site: Site, mail: list[Mail], with_corrections: bool) -> deque[str]:
    # Nobody else reports, so another user has no corrections.
    user = USER if with_corrections else "bystander"
    return deque(
        row["verdict"] for row in site.json("classify", "--user", user, "--index", write_index(site, mail))
    )


def replay(learned: list[Mail], replayed: list[Mail], with_corrections: bool) -> Counter[str]:
    mistakes: Counter[str] = Counter()
    unreported: deque[Mail] = deque()
    ahead: deque[str] = deque()
    hour, has_news = None, False
    with Site() as site:
        site.run("train", "--index", write_index(site, learned))
        for number, mail in enumerate(replayed):
            if hour != (hour := (mail.arrived.date(), mail.arrived.hour)) and has_news:
                site.run("train", "--if-new")
                has_news = False
                ahead.clear()
            while unreported and unreported[0].arrived + REPORT_DELAY <= mail.arrived:
                wrong = unreported.popleft()
                site.run("learn", f"--{wrong.label}", "--user", USER, wrong.path)
                has_news = True
                ahead.clear()
            ahead = ahead or verdicts(site, replayed[number : number + LOOK_AHEAD], with_corrections)
            if ahead.popleft() != mail.label:
                mistakes[mail.label] += 1
                unreported.append(mail)
    return mistakes


def main() -> None:
    learned, replayed = map(int, sys.argv[2:])
    mail = read_index(Path(sys.argv[1]).resolve(), learned + replayed)
    for with_corrections in (False, True):
        mistakes = replay(mail[:learned], mail[learned:], with_corrections)
        title = "with corrections" if with_corrections else "training alone"
        print(f"{title}: {mistakes['ham']} ham flagged, {mistakes['spam']} spam missed", flush=True)


main()
