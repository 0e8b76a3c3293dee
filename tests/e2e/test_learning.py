"""Reports, forgetting, the guard and generations. Every test runs on SQLite and on PostgreSQL."""

import contextlib
import os
import pty
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from demo import made_up
from harness.postgresql import PostgreSQL

CAMPAIGN = "timeshare villa cruise resort lagoon getaway cabin voyage sunset marina"


@pytest.fixture(scope="module")
def server():
    with PostgreSQL() as database:
        yield database


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, trained):
    """Has learned 250 messages of each class."""
    if request.param == "postgresql":
        trained.configure(store=request.getfixturevalue("server").new_database())
        trained.run("train", "--from-store", trained.state / "store.db")
        (trained.state / "store.db").unlink()
    return trained


def learn(site, label, messages, *arguments):
    folder = made_up.write_folder(site.dir / f"report-{len(list(site.dir.glob('report-*')))}", messages)
    site.run("learn", f"--{label}", *arguments, folder)


def model(site):
    return site.status()["model"]


def counts(site):
    status = site.status()
    return status["ham"], status["spam"], status["unlearned"]


def test_a_delivered_copy_is_the_same_message_and_the_newest_report_wins(site):
    (mail,) = made_up.spam(1, seed=1)
    site.run("learn", "--spam", stdin=mail)
    delivered = b"Return-Path: <a@example.org>\nX-Spam: No\n" + mail
    site.run("learn", "--spam", stdin=delivered.replace(b"\n", b"\r\n"))
    assert counts(site) == (250, 251, 1)
    site.run("learn", "--ham", "--user", "ann", stdin=mail)
    site.train(0, [mail])
    assert counts(site) == (251, 250, 0)


@pytest.mark.threads
def test_many_reports_at_once_beside_a_training(site):
    with ThreadPoolExecutor(12) as pool:
        training = pool.submit(site.train, made_up.ham(100, seed=1), 0)
        list(pool.map(lambda mail: site.run("learn", "--spam", stdin=mail), made_up.spam(36, seed=1)))
        training.result()
    assert counts(site)[:2] == (350, 286)


def test_forgetting_is_exact_and_lasts(site):
    before = model(site)
    mail = made_up.spam(3, seed=1)
    learn(site, "spam", [mail[0], made_up.ham(1)[0]], "--user", "Eve")
    site.run("learn", "--spam", stdin=mail[1])
    site.run("train")
    assert model(site) != before
    site.run("forget", "--user", "eve")
    site.run("forget", stdin=mail[1])
    assert "skipped 2 forgotten" in site.train(0, mail[:2]).stdout
    assert model(site) == before
    assert "Forgot 0" in site.run("forget", "--until", "2001-01-01").stdout
    assert "Forgot 500" in site.run("forget", "--since", "1d").stdout


def test_the_guard_stops_poison_and_names_its_source(site):
    before = model(site)
    learn(site, "spam", made_up.ham(300, seed=1), "--user", "eve")
    learn(site, "spam", made_up.ham(300, seed=2), "--user", "mallory")
    for arguments in ([], ["--if-new"]):
        done = site.run("train", *arguments, status=os.EX_DATAERR)
        assert "from eve" in done.stderr and "from mallory" in done.stderr
        assert "Verdicts changed" in done.stdout
        assert model(site) == before
    site.run("train", "--force")
    assert model(site) != before


def test_the_guard_shows_subjects_on_a_terminal_and_in_no_log(trained):
    lies = made_up.spam(300, seed=1)
    subjects = [re.search("(?m)^Subject: (.*)", mail.decode())[1] for mail in lies]
    learn(trained, "ham", lies)
    done = trained.run("train", "--if-new", status=os.EX_DATAERR)
    assert re.search(r"\w{32}  as ham", done.stderr)
    assert not any(subject in done.stdout + done.stderr for subject in subjects)
    ours, theirs = pty.openpty()
    subprocess.run(trained.command("train"), stderr=theirs)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while block := terminal.read(4096):
            shown += block
    assert any(f"as ham: {subject}" in shown.decode() for subject in subjects)


def test_the_guard_stops_a_model_that_is_blind_to_spam(site):
    learn(site, "ham", made_up.spam(300, seed=1))
    assert "trusted spam tested would pass" in site.run("train", status=os.EX_DATAERR).stderr


def test_the_guard_stops_swapped_folders(site):
    site.train(made_up.spam(250), made_up.ham(250), status=os.EX_DATAERR)


def test_the_guard_passes_honest_changes(site):
    learn(site, "spam", made_up.ham(30, seed=1, topic=CAMPAIGN) + made_up.ham(2), "--user", "ann")
    learn(site, "ham", made_up.spam(2), "--user", "bob")
    site.run("train")
    site.train(made_up.ham(300, seed=2), made_up.spam(1000, seed=2))
    site.configure(classifier="subject").run("train", "--if-new")
    assert site.status()["classifier"] == "subject"


def test_rollback_holds_against_the_timer(site):
    first, probe = model(site), made_up.message("lottery meeting")
    assert "Nothing new" in site.run("train", "--if-new").stdout
    learn(site, "spam", made_up.spam(5, seed=1))
    site.run("train", "--if-new")
    second = site.classify(probe)
    site.run("train")
    assert site.status()["generations"] == [second["model"], first]

    site.run("rollback")
    learn(site, "spam", made_up.spam(1, seed=2))
    site.run("train", "--if-new")
    assert model(site) == site.classify(probe)["model"] == first
    assert site.json("explain", "--model", second["model"], stdin=probe)[0]["score"] == second["score"]
    site.run("train")
    assert model(site) != first and not site.status()["on_hold"]


def test_export_trains_to_the_same_model(site, new_site):
    awkward = [
        made_up.message("From a@example.org Sat Jan  2 10:00:00 2027\nSubject: x\n>From here\n\n\n"),
        made_up.message("no line end").rstrip(),
        b"Subject: no body\n",
    ]
    learn(site, "ham", awkward)
    learn(site, "spam", made_up.spam(130, seed=1), "--user", "keen")
    assert "Left out 30 messages from keen" in site.run("train").stdout
    out = site.dir / "out"
    site.run("export", out)
    assert "exists" in site.run("export", out, status=os.EX_IOERR).stderr
    other = new_site()
    other.run("train", "--ham", out / "ham.mbox", "--spam", out / "spam.mbox")
    assert model(other) == model(site)
    assert len(other.json("classify", out / "unused-spam.mbox")) == 30


def test_a_user_who_agrees_with_the_postmaster_takes_nothing_out_of_the_model(site):
    learn(site, "spam", made_up.spam(250)[:200], "--user", "keen")
    assert "is unchanged" in site.run("train").stdout


def test_retention_bounds_the_store_and_says_so(site):
    site.configure(retain_messages=300)
    assert "Removed the 200 oldest" in site.run("train", "--if-new").stdout
    assert counts(site) == (150, 150, 0)


@pytest.mark.parametrize("classifier", ["fused", "occurrence", "subject", "logistic"])
def test_forgotten_text_leaves_every_file(trained, classifier):
    secret = b"zqxjkvbwpfy"  # in mail that is too short to compress

    def traces():
        files = filter(Path.is_file, trained.state.rglob("*"))
        return [path.name for path in files if secret in path.read_bytes()]

    trained.configure(classifier=classifier)
    # An open connection keeps SQLite from removing its write-ahead log.
    with contextlib.closing(sqlite3.connect(trained.state / "store.db")) as other:
        other.execute("PRAGMA user_version").fetchall()
        learn(
            trained,
            "spam",
            [b"Subject: %s\n\n%s %d\n" % (secret, secret, n) for n in range(5)],
            "--user",
            "ann",
        )
        trained.run("train")
        trained.run("forget", "--user", "ann")
        assert traces() == []
    trained.run("learn", "--spam", stdin=b"Subject: %s\n\n" % secret)
    assert traces() == ["store.db"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["learn"], os.EX_USAGE),
        (["learn", "--spam", "--ham"], os.EX_USAGE),
        (["learn", "--spam"], os.EX_DATAERR),
        (["learn", "--spam", "/nonexistent"], os.EX_NOINPUT),
        (["forget"], os.EX_DATAERR),
        (["forget", "--user", ""], os.EX_USAGE),
        (["forget", "--since", ""], os.EX_USAGE),
        (["forget", "--since", "2026-02-30"], os.EX_USAGE),
        (["forget", "--user", "ann", "--id", "0" * 32], os.EX_USAGE),
        (["export"], os.EX_USAGE),
        (["rollback"], os.EX_UNAVAILABLE),
    ],
)
def test_a_mistaken_command_changes_nothing(trained, arguments, status):
    trained.run(*arguments, status=status)
    assert counts(trained) == (250, 250, 0)
