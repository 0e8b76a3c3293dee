"""What one message costs: in CPU beside the other filters, and in delay behind an MTA."""

import contextlib
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from demo.milter import Address, Event, Milter, events
from harness import sandbox
from harness.mta import Mta, Postfix, Sendmail
from harness.process import free_port
from harness.site import Site

from .corpus import Corpus, paths, write_index
from .measure import Table, cost, cpu_seconds, megabytes
from .peers import Bogofilter, IdleFilter, Redis, Rspamd
from .reloading import Reloader

ROUNDS = 3
CONNECTIONS = 4
RELOAD_INTERVAL = 0.2
SENDMAIL_MESSAGES = 200


def _serving_cpu(address: Path, pids: list[int], mail: list[list[Event]], verdict: str) -> float:
    """CPU seconds for all the mail, each message on a connection of its own."""

    def send(script: list[Event]) -> str | None:
        with Milter(address) as milter:
            outcome = milter.play(script)
        # rspamd sets its header by changing one that is not there.
        return (outcome.headers | {name: value for name, _, value in outcome.changed}).get("X-Spam")

    before = cpu_seconds(pids)
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        verdicts = Counter(pool.map(send, mail))
    if verdicts[verdict] < len(mail) / 20:
        sys.exit(f"the filter at {address} is not judging the mail: {verdicts}")
    return cpu_seconds(pids) - before


def speed(corpus: Corpus) -> Table:
    split, bogofilter = corpus.mixed, Bogofilter()
    files = paths(split.test)
    mail = [events(file.read_bytes()) for file in files]
    with Site() as site, IdleFilter() as idle, Redis() as redis, Rspamd() as rspamd:
        idle.start()
        redis.start()
        rspamd.start(redis)
        rspamd.train(split.train)
        index = write_index(site.dir, split.train)
        training = (
            cost(lambda: site.run("train", "--index", index)),
            cost(lambda: bogofilter.train(split.train)),
        )
        daemon, index = site.serve(), write_index(site.dir, split.test)
        contenders: dict[str, Callable[[], float]] = {
            "bogofilter": lambda: cost(lambda: bogofilter.scores(files)).cpu,
            "classify": lambda: cost(lambda: site.run("classify", "--index", index)).cpu,
            "serve": lambda: _serving_cpu(site.socket, [daemon.pid], mail, "Yes"),
            "idle": lambda: _serving_cpu(idle.socket, [idle.pid], mail, "No"),
            "rspamd": lambda: _serving_cpu(rspamd.socket, [rspamd.pid, redis.pid], mail, "Yes"),
        }
        rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(ROUNDS)]
        cpu = {name: 1e6 * statistics.median(row[name] for row in rounds) / len(mail) for name in contenders}
        one = sorted(files, key=lambda file: file.stat().st_size)[len(files) // 2].read_bytes()
        cold = cost(lambda: site.run("classify", stdin=one), 21), cost(lambda: bogofilter.run(stdin=one), 21)
        report = (
            cost(lambda: site.run("learn", "--spam", "--user=ann", stdin=one), 21),
            cost(lambda: bogofilter.run("-s", stdin=one), 21),
        )
        memory = megabytes(daemon.pid, "VmHWM")

    def row(job: str, unit: str, ours: float, peer: str, theirs: float) -> list[str]:
        digits = 0 if unit == "µs" else 1
        return [
            job,
            f"{ours:,.{digits}f} {unit}",
            peer,
            f"{theirs:,.{digits}f} {unit}",
            f"{theirs / ours:.2f}",
        ]

    yield ["Job", "nbmilter", "Peer", "Peer's cost", "Times as fast"]
    yield row("`classify`, CPU a message", "µs", cpu["classify"], "bogofilter, batch", cpu["bogofilter"])
    for peer, name in (
        ("bogofilter, batch", "bogofilter"),
        (f"rspamd {Rspamd.version()} and Redis", "rspamd"),
        ("idle filter", "idle"),
    ):
        yield row("`serve`, CPU a message", "µs", cpu["serve"], peer, cpu[name])
    yield row(
        f"`train`, {len(split.train):,} messages", "s", training[0].wall, "bogofilter", training[1].wall
    )
    for command, (ours, theirs) in (("classify", cold), ("learn", report)):
        yield row(
            f"`{command}`, one message from a cold start",
            "ms",
            1e3 * ours.wall,
            "bogofilter",
            1e3 * theirs.wall,
        )
    yield ["`serve`, peak memory", f"{memory:.0f} MB", "", "", ""]


def _postfix(milter: Address | str) -> Mta:
    return Postfix(milter, virtual_transport="discard:")


def _delays(
    start: Callable[[Address | str], Mta], milters: dict[str, Address | str], mail: list[bytes]
) -> dict[str, list[float]]:
    """Milliseconds from MAIL FROM to the last reply. Each message goes through every MTA in turn."""
    with contextlib.ExitStack() as stack:
        sessions = {}
        # A queue in memory keeps the disk's jitter out of a difference of a millisecond.
        with mock.patch.object(tempfile, "tempdir", str(sandbox.SCRATCH)):
            for name, milter in milters.items():
                mta = stack.enter_context(start(milter))
                sessions[name] = mta, stack.enter_context(mta.smtp())
        delays: dict[str, list[float]] = {name: [] for name in milters}
        for message in mail:
            for name, (mta, session) in sessions.items():
                began = time.perf_counter()
                code, text = mta.send(message, session=session)
                delays[name].append(1e3 * (time.perf_counter() - began))
                if code != 250:
                    sys.exit(f"the MTA answered {code} {text}")
    return delays


def latency(corpus: Corpus) -> Table:
    split = corpus.mixed
    mail = [file.read_bytes() for file in paths(split.test)]
    with Site(socket_mode="0666") as local, IdleFilter() as idle, contextlib.ExitStack() as stack:
        idle.start()
        local.run("train", "--index", write_index(local.dir, split.train))
        local.serve()
        tcp = stack.enter_context(Site(listen=f"inet:127.0.0.1:{free_port()}"))
        shutil.copytree(local.state, tcp.state)
        reloader = Reloader(tcp)
        milters: dict[str, Address | str] = {"None": "", "unix socket": local.socket, "TCP": tcp.address}
        runs = [
            ("Postfix", _delays(_postfix, milters | {"idle filter, unix socket": idle.socket}, mail)),
            ("Sendmail", _delays(Sendmail, milters, mail[:SENDMAIL_MESSAGES])),
        ]
        finished = threading.Event()

        def keep_reloading() -> None:
            while not finished.wait(RELOAD_INTERVAL):
                reloader.reload()

        reloading = stack.enter_context(ThreadPoolExecutor(1)).submit(keep_reloading)
        stack.callback(finished.set)
        milters = {"None": "", f"TCP, reloading every {RELOAD_INTERVAL} s": tcp.address}
        runs.append(("Postfix", _delays(_postfix, milters, mail)))
    reloading.result()

    def marks(delays: list[float]) -> list[float]:
        return statistics.quantiles(delays, n=100)[49::49]

    yield ["Path", "Added at the median", "Added at the 99th percentile"]
    for mta, run in runs:
        baseline = marks(run.pop("None"))
        for name, delays in run.items():
            added = (mark - base for mark, base in zip(marks(delays), baseline, strict=True))
            yield [f"{mta}, {name}", *(f"{value:.1f} ms" for value in added)]
