"""What a shared PostgreSQL store costs: reports a second, and the time for a model to spread."""

import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from demo import made_up
from harness.postgresql import PostgreSQL
from harness.site import Site

from .corpus import Corpus, paths, write_index
from .measure import Table, cost

DAEMONS = 3
REPORTS = 300
MODELS = 5


def _report_each(sites: list[Site], mail: list[bytes], at_once: int) -> None:
    def report(number: int) -> None:
        sites[number % len(sites)].run("learn", "--ham", stdin=mail[number])

    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(report, range(len(mail))))


def _spread(database: PostgreSQL, trainer: Site, followers: list[Site]) -> float:
    """Seconds from the commit of a new model until every follower's verdicts name it."""
    probe = made_up.message()
    before = followers[0].send(probe).status["model"]
    listen = ["psql", "-XAtq", database.uri]
    with subprocess.Popen(
        listen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as psql:
        assert psql.stdin and psql.stdout
        with subprocess.Popen(trainer.command("train"), stdout=subprocess.DEVNULL):
            newest = before
            while newest == before:
                time.sleep(0.005)
                committed = time.perf_counter()
                psql.stdin.write("SELECT id FROM generations ORDER BY number DESC LIMIT 1;\n")
                newest = psql.stdout.readline().strip()
            for site in followers:
                while site.send(probe).status["model"] != newest:
                    time.sleep(0.005)
            return time.perf_counter() - committed


def hosts(corpus: Corpus) -> Table:
    yield ["On PostgreSQL", "Measured"]
    mail = [path.read_bytes() for path in paths(corpus.mixed.test, "ham")]
    count = min(REPORTS, len(mail) // 4)
    with ExitStack() as stack:
        database = stack.enter_context(PostgreSQL())
        trainer, *followers = (stack.enter_context(Site(store=database.uri)) for _ in range(DAEMONS + 1))
        index = write_index(trainer.dir, corpus.mixed.train)
        wall = cost(partial(trainer.run, "train", "--index", index)).wall
        yield [f"`train` on {len(corpus.mixed.train):,} new messages", f"{wall:.1f} s"]
        for site in followers:
            site.serve().wait_for_log("model=[0-9a-f]{8}")

        wall = cost(partial(_report_each, followers, mail[:count], 1)).wall
        yield ["one `learn`", f"{1000 * wall / count:.0f} ms"]
        wall = cost(partial(_report_each, followers, mail[count : 2 * count], 4)).wall
        yield ["reports a second, a process for each, 4 at once", f"{count / wall:.0f}"]
        batch = made_up.write_folder(trainer.dir / "batch", mail[2 * count : -MODELS])
        wall = cost(partial(trainer.run, "learn", "--ham", batch)).wall
        yield ["reports a second, in one `learn`", f"{len(mail[2 * count : -MODELS]) / wall:,.0f}"]

        spreads = []
        for message in mail[-MODELS:]:
            trainer.run("learn", "--ham", stdin=message)
            spreads.append(_spread(database, trainer, followers))
        times = f"{statistics.median(spreads):.2f} s, at worst {max(spreads):.2f} s"
        yield [f"a new model reaches {DAEMONS} daemons in", times]
        yield ["the model", f"{(trainer.state / 'model').stat().st_size / 2**20:.1f} MB"]
        size = "pg_total_relation_size('records') + pg_total_relation_size('labels')"
        each = int(database.sql(f"SELECT ({size}) / count(*) FROM records"))
        yield ["a stored message", f"{each / 1024:.1f} KB"]
