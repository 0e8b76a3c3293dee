"""Reports, forgetting, the guard and generations. Every test runs on SQLite and on PostgreSQL."""

import contextlib
import os
import pty
import random
import re
import shlex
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


# These train a great deal. Under the sanitizers, the store's own tests cover PostgreSQL.
@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.unsanitized)])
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


def set_aside(site):
    return {source["user"]: (source["ham"], source["spam"]) for source in site.status()["set_aside"]}


def mistakes(site):
    """Of 100 unseen messages of each class."""
    unseen = {"ham": made_up.ham(100, seed=7), "spam": made_up.spam(100, seed=7)}
    folders = {
        label: made_up.write_mbox(site.dir / f"unseen-{label}", mail) for label, mail in unseen.items()
    }
    return sum(
        row["verdict"] != label for label, path in folders.items() for row in site.json("classify", path)
    )


def test_one_users_wrong_labels_are_set_aside_and_the_others_are_learned(site):
    before = mistakes(site)
    learn(site, "ham", made_up.spam(60, seed=1), "--user", "o'eve $x")
    learn(site, "spam", made_up.spam(10, seed=2), "--user", "ann")
    site.run("train", "--if-new")
    assert "from 250 ham and 260 spam" in site.run("status").stdout
    assert set_aside(site) == {"o'eve $x": (60, 0)}
    assert mistakes(site) <= before + 1
    assert "Nothing new" in site.run("train", "--if-new").stdout

    (source,) = site.status()["set_aside"]
    for command in "status", "doctor":
        shown = site.run(command, status=None).stdout
        assert source["accept"] in shown and source["drop"] in shown
    learn(site, "ham", made_up.ham(5, seed=3), "--user", "o'eve $x")
    assert "Would forget 60" in site.run(*shlex.split(source["drop"])[1:], "--dry-run").stdout
    assert counts(site)[0] == 315
    site.run(*shlex.split(source["drop"])[1:])
    assert (counts(site)[0], set_aside(site)) == (255, {})


def test_accepted_labels_are_learned_and_stay_so(site):
    learn(site, "spam", made_up.ham(100, seed=1), "--user", "eve")
    site.run("train")
    site.run(*shlex.split(site.status()["set_aside"][0]["accept"])[1:])
    for _ in range(2):
        assert "from 250 ham and 350 spam" in site.run("train").stdout
    assert set_aside(site) == {}


def test_a_drip_of_wrong_labels_gives_the_model_that_a_batch_does(trained):
    before = model(trained)
    for hour in range(4):
        learn(trained, "spam", made_up.ham(4, seed=10 + hour), "--user", "eve")
        learn(trained, "ham", made_up.spam(4, seed=10 + hour), "--user", "eve")
        assert f"{8 * hour + 8} labels from eve" in trained.run("train", "--if-new").stdout
    assert (model(trained), set_aside(trained)) == (before, {"eve": (16, 16)})


def test_spam_that_lies_read_in_inboxes_is_set_aside(trained):
    for seed, user in enumerate(["eve", "mallory"], 1):
        inbox = made_up.spam(15, seed) + made_up.ham(40, seed)
        made_up.write_maildir(trained.dir / f"vmail/{user}/Maildir", inbox)
    trained.run("train", "--if-new", "--mail-root", trained.dir / "vmail")
    found = set_aside(trained)
    assert found.keys() == {"eve", "mallory"} and all(15 <= ham < 25 for ham, _ in found.values()), found


def test_an_inbox_unlike_anyone_elses_is_learned(trained):
    def foreign(number):
        dice = random.Random(number)
        words = " ".join("".join(dice.choices("абвгдежз", k=2)) for _ in range(60))
        fields = {
            "From": f"a{number % 9}@deals.example",
            "X_Mailer": "MassSend Pro",
            "Content_Type": "text/html; charset=utf-8",
        }
        return made_up.message(f"<p>{words} winner prize claim jackpot</p>", f"Prize {words[:20]}", **fields)

    assert trained.classify(foreign(99))["verdict"] == "spam"
    made_up.write_maildir(trained.dir / "vmail/olga/Maildir", map(foreign, range(60)))
    trained.run("train", "--mail-root", trained.dir / "vmail")
    assert trained.classify(foreign(99))["verdict"] == "ham"


def test_a_second_user_bears_a_label_out_and_a_second_name_does_not(trained):
    wanted = [each for each in made_up.ham(20, seed=1) if b"8bit" in each and b"multipart" not in each][0]
    for user, number, doubted in ("ann", 1, True), ("ann@example.org", 2, True), ("bob", 3, False):
        trained.run("learn", "--spam", "--user", user, stdin=wanted + b"Reference %d\n" % number)
        trained.run("train")
        assert bool(set_aside(trained)) == doubted


def test_the_guard_sets_a_bad_batch_aside_once_and_training_goes_on(site):
    before = model(site)
    learn(site, "ham", made_up.spam(300, seed=1))
    done = site.run("train", status=os.EX_DATAERR)
    assert "trusted spam tested would pass" in done.stderr and "accept --no-user" in done.stdout
    assert model(site) == before
    learn(site, "spam", made_up.spam(5, seed=2))
    assert "from 250 ham and 255 spam" in site.run("train", "--if-new").stdout
    assert "from 550 ham and 255 spam" in site.run("train", "--force").stdout


def test_accepting_one_users_labels_lets_no_other_bad_batch_in(trained):
    learn(trained, "spam", made_up.ham(3, seed=1), "--user", "ann")
    trained.run("train")
    trained.run("accept", "--user", "ann")
    lies = made_up.spam(300, seed=1)
    learn(trained, "ham", lies)
    assert "from 250 ham and 253 spam" in trained.run("train", "--if-new").stdout
    assert trained.classify(lies[0])["verdict"] == "spam"
    trained.run("accept", "--no-user")
    assert trained.classify(lies[0])["verdict"] == "ham"


def test_the_guard_stops_swapped_folders_until_they_are_put_right(site):
    before = model(site)
    site.train(made_up.spam(250), made_up.ham(250), status=os.EX_DATAERR)
    assert model(site) == before
    assert "is unchanged" in site.train().stdout
    assert set_aside(site) == {}


def test_a_setting_of_another_classifier_does_not_count_as_a_change(trained):
    assert "Nothing new" in trained.configure(logistic_stem=False).run("train", "--if-new").stdout


def test_a_dry_run_of_forget_shows_subjects_on_a_terminal_and_in_no_log(trained):
    (mail,) = made_up.spam(1, seed=1)
    subject = re.search("(?m)^Subject: (.*)", mail.decode())[1]
    learn(trained, "ham", [mail], "--user", "eve")
    printed = trained.run("forget", "--user", "eve", "--dry-run").stdout
    assert "1 as ham from eve" in printed and subject not in printed
    ours, theirs = pty.openpty()
    subprocess.run(trained.command("forget", "--user", "eve", "--dry-run"), stdout=theirs)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        assert subject in terminal.read(4096).decode()
    assert "Forgot 1" in trained.run("forget", "--id", re.search(r"\w{32}", printed)[0]).stdout


@pytest.mark.parametrize("cause", ["no timer", "a timer that stopped", "a rollback"])
def test_training_that_has_stopped_shows_within_a_day(trained, cause):
    if cause == "a rollback":
        trained.train(made_up.ham(1, seed=2), 0)
        trained.run("rollback")
    learn(trained, "spam", made_up.spam(1, seed=1))
    if cause != "no timer":
        trained.run("train", "--if-new")
    assert not trained.status()["training_stopped"]
    with contextlib.closing(sqlite3.connect(trained.state / "store.db")) as store, store:
        store.execute("UPDATE labels SET learned_at = learned_at - 80000000000")
        store.execute("UPDATE facts SET value = value - 80000000000 WHERE name = 'trained_at'")
    assert trained.status()["training_stopped"]
    assert (
        "FAULT    learning: no training has finished for 22 hours"
        in trained.run("doctor", status=None).stdout
    )
    trained.run("train")
    assert not trained.status()["training_stopped"]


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
    learn(site, "spam", made_up.ham(30, seed=1), "--user", "eve")
    assert "30 labels from eve" in site.run("train").stdout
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
