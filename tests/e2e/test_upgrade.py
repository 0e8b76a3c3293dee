"""Stores and waiting reports that 0.1.0 wrote. released/write_version1.py says what is in them."""

import contextlib
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import tarfile
import time

import pytest
from demo import made_up
from harness.postgresql import PROGRAMS
from harness.site import CHECKOUT
from harness.waiting import wait_for

LABELS = "SELECT reporter, reported, spam, learned_at, seen_at FROM labels WHERE reporter <> 'dora'"
HAM, SPAM = 30 + 7 + 3 + 1, 30 + 2 + 3


class Released:
    """A site as 0.1.0 left it."""

    def __init__(self, site, server=None):
        self.site, self.server, self.mail = site, server, site.dir / "mail"
        with tarfile.open(CHECKOUT / "tests/e2e/released/version1.tar.xz") as archive:
            archive.extractall(site.dir)
        if server:
            (site.state / "store.db").unlink()
            dump = (site.dir / "dump.sql").read_text().splitlines(keepends=True)
            statements = "".join(line for line in dump if not line.startswith("\\"))
            subprocess.run([f"{PROGRAMS}/psql", "-Xq", server.uri], input=statements, text=True, check=True)
            site.configure(store=server.uri)

    def rows(self, query):
        if self.server:
            return sorted(self.server.sql(query).splitlines())
        with contextlib.closing(sqlite3.connect(self.site.state / "store.db")) as store:
            return sorted(store.execute(query))


@pytest.fixture(params=["sqlite", "postgresql"])
def released(request, site):
    return Released(site, request.getfixturevalue("postgresql") if request.param == "postgresql" else None)


def counts(site):
    status = site.status()
    return status["ham"], status["spam"]


def test_labels_users_times_and_waiting_reports_are_kept(released):
    before = released.rows(LABELS)
    assert counts(released.site) == (HAM, SPAM)
    assert released.rows(LABELS) == before
    assert len(released.rows("SELECT id FROM labels WHERE reporter = 'dora' AND spam = 1")) == 3
    assert "Forgot 2 messages" in released.site.run("forget", "--user", "ann").stdout


def test_doctor_leaves_the_old_store_as_it_is(released):
    before = released.rows("SELECT * FROM labels")
    assert (
        "from an older release; start the daemon" in released.site.run("doctor", status=os.EX_CONFIG).stdout
    )
    assert released.rows("SELECT * FROM labels") == before


def test_importing_again_adds_nothing_and_brings_nothing_back(released):
    site, mail = released.site, released.mail
    site.run("train", "--ham", mail / "ham", mail / "forgotten", "--spam", mail / "spam", mail / "waiting")
    site.run("train", "--mail-root", mail / "vmail")
    site.run("learn", "--ham", mail / "ham")
    assert counts(site) == (HAM, SPAM)
    site.run("learn", "--ham", mail / "forgotten")
    site.run("train", "--ham", mail / "forgotten")
    assert counts(site) == (HAM + 7, SPAM)
    assert "Forgot 44 messages" in site.run("forget", mail / "ham", mail / "forgotten").stdout


def test_the_daemon_filters_again_by_itself_and_rollback_still_works(released):
    site = released.site
    site.serve()
    message = made_up.spam(1, seed=9)[0]
    wait_for(lambda: site.send(message).status.get("model"), "a model")
    wait_for(lambda: site.run("train", "--if-new").stdout.startswith("Nothing new"), "the training to end")
    site.run("rollback")
    assert "from 40 ham and 33 spam" in site.run("status").stdout
    assert "Rebuilt" in site.run("rollback").stdout
    assert "from 37 ham and 30 spam" in site.run("status").stdout
    wait_for(lambda: site.send(message).status["model"] == site.status()["model"], "the older model")


def test_classify_needs_no_daemon_to_get_its_model_back(released):
    assert released.site.classify(made_up.ham(1, seed=9)[0])["verdict"] == "ham"


def test_a_store_of_the_old_version_can_be_copied_in(site, new_site):
    Released(site)
    other = new_site()
    other.run("train", "--from-store", site.state / "store.db")
    assert other.classify(made_up.message())["model"] == other.status()["model"]
    assert "Learned 0 ham" in other.run("train", "--ham", site.dir / "mail/forgotten", status=None).stdout


def test_a_full_disk_leaves_the_old_store(site):
    released = Released(site)
    before = released.rows("SELECT * FROM texts"), released.rows("SELECT * FROM labels")

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    site.run("status", preexec_fn=fill_disk, status=os.EX_IOERR)
    assert released.rows("PRAGMA user_version") == [(1,)]
    assert (released.rows("SELECT * FROM texts"), released.rows("SELECT * FROM labels")) == before
    assert counts(site) == (HAM, SPAM)


def test_a_kill_at_any_moment_loses_nothing(new_site):
    for milliseconds in range(0, 100, 8):
        site = new_site()
        Released(site)
        with subprocess.Popen(site.command("status"), stdout=subprocess.DEVNULL) as migration:
            time.sleep(milliseconds / 1000)
            migration.kill()
        assert counts(site) == (HAM, SPAM)
        shutil.rmtree(site.state)
