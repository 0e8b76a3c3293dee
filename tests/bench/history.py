"""What a row of the history costs, and how long a search of many takes."""

import os
import subprocess
from functools import partial

from harness.site import PROGRAM, Site

from .corpus import Corpus, paths
from .measure import Table, cost

ROWS = 10_000_000
FLAT_OUT = 10_000_000


def _load(site: Site, messages: int, rate: int, *refused: object) -> str:
    command = [PROGRAM.parent / "tests/bench/history_load", site.config, messages, rate, *refused]
    return subprocess.check_output(list(map(str, command)), text=True).strip() + " µs"


def _drop_from_memory(site: Site) -> None:
    with open(site.state / "history.db") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def history(corpus: Corpus) -> Table:
    yield ["", "Result"]
    rows = round(ROWS * corpus.scale)
    with Site(history_megabytes=20_000) as site:
        site.state.mkdir()
        yield [f"CPU for a row, over {rows:,} at full speed", _load(site, rows, FLAT_OUT)]
        yield ["The file", f"{(site.state / 'history.db').stat().st_size / 2**20:,.0f} MB"]
        searches = {"queue id": ("--queue-id", "000000BEEF"), "sender": ("--from", "s0@from0.example")}
        for name, arguments in searches.items():
            search = partial(site.json, "history", *arguments)
            _drop_from_memory(site)
            cold, warm = cost(search).wall, cost(search, 3).wall
            yield [f"A search by {name}, finding {len(search())}", f"{warm:.2f} s; {cold:.2f} s from disk"]
        for rate in 1000, 100:
            yield [f"CPU for a row, at {rate:,} a second", _load(site, 10 * rate, rate)]
        spam = paths(corpus.messages, "spam")[:500]
        yield ["CPU for a row with its excerpt, at 1,000 a second", _load(site, 10_000, 1000, *spam)]
