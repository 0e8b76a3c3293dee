"""What became of a message: found, explained, taught and counted from the history."""

import contextlib
import csv
import fcntl
import html
import os
import pty
import re
import shutil
import signal
import sqlite3
import struct
import subprocess
import termios
import time
import urllib.request
from pathlib import Path

import pytest
from demo import made_up
from harness.dovecot import by_version
from harness.process import free_port
from harness.site import CHECKOUT
from harness.waiting import wait_for

HAM = made_up.ham(1, seed=1)[0]
SPAM, OTHER_SPAM = made_up.spam(2, topic="winner lottery prize claim million congratulations jackpot")
GTUBE = made_up.message(made_up.GTUBE)
HOSTILE = "<script>alert(1)</script>\x1b[2J"


@pytest.fixture
def site(trained):
    return trained.configure(socket_group="postfix", threshold=0.8, reject_threshold=0.8)


def rows(site, count, *arguments):
    """Waits until the history has that many."""
    wait_for(lambda: len(site.json("history", *arguments)) == count, f"{count} rows")
    return site.json("history", *arguments)


def found(site, *arguments):
    return [row["queue_id"] for row in site.json("history", *arguments)]


def offer(number):
    """Wanted mail that reads like spam."""
    text = (
        "Congratulations, lucky winner! Claim your lottery prize instantly: the jackpot cash reward\n"
        f"and bonus voucher of the parish raffle, from the vicar at tombola stall {number} in the vestry."
    )
    return made_up.message(text, "Parish raffle winner", From="vicar@winner.example", X_Mailer="MassSend Pro")


def test_refused_mail_is_found_from_its_bounce_explained_and_taught(site, mta):
    site.serve()
    server = mta(site.address)
    code, reply = server.send(offer(1), sender="vicar@winner.example")
    assert code == 550
    queue_id = re.search(r"\(queue id (\w+)\)", reply)[1]

    (row,) = rows(site, 1, "--queue-id", queue_id)
    assert (row["client"], row["helo"]) == ("127.0.0.1", "client.example.org")
    assert (row["sender"], row["recipients"]) == ("vicar@winner.example", ["user@example.test"])
    assert (row["verdict"], row["action"], row["model"]) == ("spam", "reject", site.status()["model"])
    explanation = site.run("explain", "--queue-id", queue_id).stdout
    assert "Subject: Parish raffle winner" in explanation and "lottery" in explanation.split("Toward spam")[1]

    site.run("learn", "--ham", "--queue-id", queue_id)
    site.run("train")
    assert "Today:   ham" in site.run("explain", "--queue-id", queue_id).stdout
    assert b"X-Spam: No" in server.deliver(offer(2), sender="vicar@winner.example")


def test_the_reasons_outlive_their_model(site):
    site.configure(keep_models=2).serve()
    for queue_id, message in ("HAM", HAM), ("SPAM", SPAM):
        site.send(message, queue_id=queue_id)
    rows(site, 2)
    ham, spam = (site.json("explain", stdin=message)[0] for message in (HAM, SPAM))
    for trainings, other in enumerate(made_up.spam(3, seed=2), 1):
        site.train(0, [other])
        (past,) = site.json("explain", "--queue-id", "SPAM")
        assert [past[key] for key in ("score", "shares", "text")] == [
            spam[key] for key in ("score", "shares", "text")
        ]
        assert (past["toward_spam"] == spam["toward_spam"]) == (trainings == 1)
        assert (past["features_model"] == spam["model"]) == (trainings == 1)
    assert "the features are today's" in site.run("explain", "--queue-id", "SPAM").stdout

    (past,) = site.json("explain", "--queue-id", "HAM")
    assert past["shares"] == ham["shares"] and "text" not in past
    refusal = site.run("learn", "--spam", "--queue-id", "HAM", status=os.EX_NOINPUT).stderr
    assert "the mailbox of user@example.test" in refusal


def test_a_reused_queue_id_teaches_only_the_message_that_is_meant(site):
    site.serve()
    site.send(SPAM, queue_id="4F2A", sender="first@example.org")
    time.sleep(1)  # An MTA never reuses an id within a second.
    site.send(GTUBE, queue_id="4F2A", sender="second@example.org")
    rows(site, 2)
    assert [row["model"] for row in site.json("explain", "--queue-id", "4F2A")] == [
        "gtube",
        site.status()["model"],
    ]
    choices = site.run("learn", "--ham", "--queue-id", "4F2A", status=os.EX_USAGE).stderr
    assert site.status()["ham"] == 250
    at = re.search(r"--at (\S+) .*first@", choices)[1]
    site.run("learn", "--ham", "--queue-id", "4F2A", "--at", at)
    assert "Forgot 1 " in site.run("forget", stdin=SPAM).stdout
    assert (
        "not in this host's history" in site.run("explain", "--queue-id", "4F2", status=os.EX_NOINPUT).stderr
    )


def test_searches(site):
    site.serve()
    site.send(HAM, queue_id="A", sender="ann@mail.one.example", recipients=["x@a.test", "y@b.test"])
    site.send(SPAM, queue_id="B", sender="", recipients=["postmaster@b.test"])
    site.send(
        made_up.message().replace(b"From:", b"From: Carl <carl@a.test>\nX-Was:"), queue_id="C", user="c1"
    )
    sent, spared, _ = rows(site, 3)
    assert (sent["login"], sent["from"], sent["verdict"]) == ("c1", "carl@a.test", "exempt")
    assert (spared["action"], spared["would"], spared["reason"]) == ("tag", "reject", "never_reject")
    for arguments, expected in {
        "--from one.example": "A",
        "--from carl@a.test": "C",
        "--from c1": "C",
        "--to b.test": "BA",
        "--to b.test --verdict spam": "B",
        "--action accept --limit 1": "C",
        "--since 1h": "CBA",
        "--until 1h": "",
    }.items():
        assert found(site, *arguments.split()) == list(expected), arguments
    site.run("history", "--since", "1h", "--until", "2h", status=os.EX_USAGE)


def test_the_table_fits_the_terminal_and_mail_stays_text(site, tmp_path):
    daemon = site.serve()
    site.send(
        SPAM, sender=HOSTILE + "字" * 60 + "@long.example", recipients=[f"a@={HOSTILE}", "b@example.test"]
    )
    rows(site, 1)
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run(site.command("history"), stdout=terminal, check=True)
    os.close(terminal)
    with open(screen) as output:
        table = output.readline() + output.readline()
    assert "@long.example" in table and "\x1b" not in table
    assert max(len(line) + line.count("字") for line in table.splitlines()) in (79, 80)

    page = tmp_path / "stats.html"
    for command in ("explain", "--queue-id", "4F2A91C07B"), ("stats", "--by", "domain", "--report", page):
        text = site.run(*command).stdout
        assert "<script>" in text and "\x1b" not in text
    assert "<script>" in html.unescape(page.read_text()) and "<script" not in page.read_text()
    assert page.read_text().count("<figure>") == 2 and page.stat().st_mode & 0o077 == 0
    sheet = csv.DictReader(site.run("stats", "--by", "domain", "--format", "csv").stdout.splitlines())
    assert next(sheet)["domain"].startswith("'=<script>")
    assert "example.test" not in daemon.log


def test_counts_and_corrections_outlive_the_rows(site):
    daemon = site.configure(recipient_thresholds={"b.test": {"reject_threshold": "off"}}).serve()
    missed, tagged = made_up.ham(1, seed=2)[0], OTHER_SPAM
    site.send(SPAM, queue_id="REFUSED", recipients=["ann@a.test"])
    site.send(tagged, recipients=["ann@a.test", "bob@b.test"])
    for message in HAM, missed:
        site.send(message, recipients=["bob@b.test"])
    rows(site, 4)
    for _ in range(2):
        site.run("learn", "--ham", "--queue-id", "REFUSED")
        site.run("learn", "--spam", "--user", "bob@b.test", stdin=missed)
        site.run("learn", "--ham", "--user", "Bob@B.test", stdin=tagged)
    site.configure(history_days="off")
    daemon.reload()
    rows(site, 0)

    keys = ("messages", "spam", "tagged", "refused", "not_spam", "missed")
    by_domain = {row["domain"]: [row[key] for key in keys] for row in site.json("stats", "--by", "domain")}
    assert by_domain == {"a.test": [2, 2, 1, 1, 1, 0], "b.test": [3, 1, 1, 0, 1, 1]}
    assert [sum(day[key] for day in site.json("stats")) for key in keys] == [4, 2, 1, 1, 2, 1]
    assert "1 of 3 messages for b.test" in site.run("stats", "--domain", "B.test").stdout
    assert site.json("stats", "--until", "2d") == []


def test_with_history_off_nothing_is_written(site):
    daemon = site.configure(history_days="off").serve()
    site.send(SPAM)
    daemon.stop()
    assert not list(site.state.glob("history*"))
    assert "history_days is off" in site.run("history").stderr


def test_a_stop_loses_no_row_and_only_the_owner_reads_them(site):
    subprocess.run(["chown", "-R", "nbmilter:", site.state], check=True)
    daemon = site.serve()
    site.send(SPAM)
    daemon.send_signal(signal.SIGTERM)
    daemon.wait_for_log("stopped")
    daemon.stop()
    assert len(site.json("history", user="nbmilter")) == len(site.json("history")) == 1
    assert {(path.owner(), path.stat().st_mode & 0o777) for path in site.state.glob("history*")} == {
        ("nbmilter", 0o600)
    }
    for command in ("history",), ("stats",), ("learn", "--ham", "--queue-id", "4F2A91C07B"):
        site.run(*command, user="vmail", status=os.EX_NOPERM)


def test_forget_takes_a_users_rows(site):
    site.serve()
    site.send(SPAM, queue_id="A", recipients=["annabel+shop@example.test"])
    site.send(HAM, queue_id="B", user="annabel@example.test")
    site.send(HAM, queue_id="C")
    rows(site, 3)
    site.run("forget", "--user", "annabel@example.test", "--dry-run")
    assert found(site) == ["C", "B", "A"]
    assert "2 rows" in site.run("forget", "--user", "annabel@example.test").stdout
    assert found(site) == ["C"]
    assert not [path for path in site.state.glob("history*") if b"annabel" in path.read_bytes()]


def test_mail_flows_past_a_full_disk_and_a_damaged_or_locked_history(site):
    disk = site.dir / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=60m,mode=755", "small", disk], check=True)
    try:
        state, port = shutil.copytree(site.state, disk / "state"), free_port()
        daemon = site.configure(state_dir=state, metrics_port=port).serve()
        assert site.send(SPAM, queue_id="FULL").action == "reject"
        daemon.wait_for_log("under 100 MB free")
        daemon.wait_for_log("missing from the history; dropped=1")
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics") as metrics:
            assert b"\nnbmilter_history_dropped_total 1\n" in metrics.read()

        subprocess.run(["mount", "-o", "remount,size=300m", disk], check=True)
        (state / "history.db").write_bytes(b"x" * 16384)
        assert site.send(SPAM, queue_id="DAMAGED").action == "reject"
        assert "train again" not in daemon.wait_for_log("is damaged")[0]
        assert "history.db*" in site.run("history", status=os.EX_DATAERR).stderr
        for path in state.glob("history.db*"):
            path.unlink()
        site.send(HAM, queue_id="MENDED")
        rows(site, 1)

        with contextlib.closing(sqlite3.connect(state / "history.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            for _ in range(20):
                assert site.send(HAM).action == "accept"
            assert found(site) == ["MENDED"]
        rows(site, 21)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def hold(site, server):
    assert server.send(SPAM)[0] == 250
    wait_for(server.held, "the message in quarantine")
    return rows(site, 1, "--action", "quarantine")[0]["queue_id"]


def test_released_mail_is_taught_and_reaches_the_inbox(site, postfix, dovecot):
    site.configure(reject_threshold=None, quarantine_threshold=0.8)
    site.configure(recipient_thresholds={"other.test": {"quarantine_threshold": "off"}}).serve()
    rule = shutil.copy(CHECKOUT / "config/dovecot/file-spam.sieve", site.dir)
    script = by_version(
        f"plugin {{\nsieve_before = {rule};bindir=~/bin\n}}\n",
        f"sieve_script rule {{\ntype = before\npath = {rule}\nbin_path = ~/bin\n}}\n",
    )
    imap = dovecot("protocol lmtp {\nmail_plugins = sieve\n}\n" + script)
    server = postfix(site.address, lmtp=imap.lmtp)
    queue_id = hold(site, server)
    site.run("release", "--queue-id", queue_id, env=server.environment, user="vmail", status=os.EX_NOPERM)
    site.run("release", "--queue-id", queue_id, env=server.environment)
    assert f"id {queue_id}".encode() in imap.stored(1)[0]
    assert site.status()["ham"] == 251
    assert sum(day["not_spam"] for day in site.json("stats")) == 1
    again = site.run("release", "--queue-id", queue_id, env=server.environment, status=os.EX_NOINPUT)
    assert "no longer held" in again.stderr

    server.send(b"X-Spam-Status: Yes, forged action=quarantine\n" + GTUBE, recipients=["bob@other.test"])
    imap.stored(1, "bob@other.test", "Junk")
    tagged = rows(site, 1, "--action", "tag")[0]["queue_id"]
    assert "was not held" in site.run("release", "--queue-id", tagged, status=os.EX_NOINPUT).stderr


@contextlib.contextmanager
def installed_alone(server):
    """Makes a private Sendmail the machine's MTA."""
    config, command, postconf = map(
        Path, ("/etc/mail/sendmail.cf", "/usr/sbin/sendmail", "/usr/sbin/postconf")
    )
    hidden = {path: path.rename(f"{path}.hidden") for path in (command, postconf)}
    config.parent.mkdir(exist_ok=True)
    shutil.copy(server.dir / "sendmail.cf", config)
    command.symlink_to("/usr/libexec/sendmail/sendmail")
    try:
        yield
    finally:
        config.unlink()
        for path, moved in hidden.items():
            moved.replace(path)


def test_release_under_sendmail(site, sendmail):
    site.configure(reject_threshold=None, quarantine_threshold=0.8).serve()
    server = sendmail(site.address)
    queue_id = hold(site, server)
    with installed_alone(server):
        site.run("release", "--queue-id", queue_id)
        assert b"action=quarantine" in server.delivered(1)[0]
        site.run("release", "--queue-id", queue_id, status=os.EX_NOINPUT)
    assert site.status()["ham"] == 251
