"""A report takes effect within seconds, for its reporter or for all."""

import itertools
import os
import re
import signal

import pytest
from demo import made_up
from harness.waiting import wait_for

ANN, BOB, CARL, DORA = (f"{name}@example.test" for name in ("ann", "bob", "carl", "dora"))
STRANGER = "203.0.113.9"
SERIAL = itertools.count()


def text_of(label, seed):
    make = made_up.ham if label == "ham" else made_up.spam
    mail = next(each for each in make(30, seed) if b"8bit" in each and b"multipart" not in each)
    return mail.decode().partition("\n\n")[2]


def letter(label, seed, author="news@club.example", **fields):
    """Each call gives another message. Those of one seed are near copies."""
    number = next(SERIAL)
    body = f"{text_of(label, seed)}Reference {number}"
    return made_up.message(body, "This week", From=author, Message_ID=f"<{number}@club.example>", **fields)


def verdict(site, message, *recipients, **envelope):
    outcome = site.send(message, recipients=recipients, **envelope)
    return (
        "refused" if outcome.action == "reject" else {"Yes": "spam", "No": "ham"}[outcome.headers["X-Spam"]]
    )


def report(site, label, message, user=None):
    """Reports it as a mailbox would hold it."""
    added = "".join(f"{name}: {value}\n" for name, value in site.send(message).added).encode()
    site.run("learn", f"--{label}", *(["--user", user] if user else []), stdin=added + message)


def soon(site, expected, make, *recipients):
    wait_for(lambda: verdict(site, make(), *recipients) == expected, f"the verdict {expected}")


@pytest.fixture
def site(trained):
    trained.serve()
    return trained


@pytest.mark.threads
def test_a_junked_sender_is_spam_for_that_user_alone_and_is_never_refused(trained):
    site = trained.configure(reject_threshold=0.999, quarantine_threshold=0.999)
    site.serve()
    report(site, "spam", letter("ham", 1), BOB)
    soon(site, "spam", lambda: letter("ham", 2), BOB)
    assert not site.send(letter("ham", 2), recipients=[BOB]).quarantine
    assert verdict(site, letter("ham", 2), ANN) == verdict(site, letter("ham", 2), BOB, ANN) == "ham"
    assert verdict(site, letter("ham", 2, "other@club.example"), BOB) == "ham"
    report(site, "ham", letter("ham", 3), BOB)
    soon(site, "ham", lambda: letter("ham", 2), BOB)


def test_a_rescue_cannot_be_borrowed(site):
    plain = [each for each in made_up.spam(60, seed=1) if b"8bit" in each and b"multipart" not in each]
    author = b"From: offers@deals.example"
    rescued, other = (re.sub(rb"(?m)^From: .*", author, each) for each in plain[:2])
    assert verdict(site, rescued, ANN) == "spam"
    report(site, "ham", rescued, ANN)
    soon(site, "ham", lambda: other, ANN)
    assert verdict(site, other, DORA) == "spam"
    assert verdict(site, other, ANN, client=STRANGER) == "spam"
    copy = rescued.replace(b"offers@", b"other@")
    assert verdict(site, copy + b"Reference 7\n", ANN) == "ham"
    assert verdict(site, copy + b"https://thief.example/\n", ANN) == "spam"
    assert verdict(site, copy, ANN, client=STRANGER) == "spam"


def test_a_report_that_is_reversed_leaves_nothing_behind(site):
    message = letter("ham", 1)
    report(site, "spam", message, BOB)
    soon(site, "spam", lambda: wave(1) + b"https://other.example/\n", BOB)
    report(site, "ham", message, BOB)
    soon(site, "ham", lambda: wave(1) + b"https://other.example/\n", BOB)


def test_a_junked_forgery_spares_the_verified_sender(trained):
    site = trained.configure(authentication_servers=["mx.example.test"])
    site.serve()
    signed = {"Authentication_Results": "mx.example.test; dkim=pass header.d=club.example"}
    report(site, "spam", letter("ham", 1), BOB)
    soon(site, "spam", lambda: letter("ham", 2), BOB)
    assert verdict(site, letter("ham", 1, **signed), BOB) == "ham"
    report(site, "spam", letter("ham", 1, **signed), ANN)
    wait_for(
        lambda: verdict(site, letter("ham", 2, **signed), ANN, client=STRANGER) == "spam", "the correction"
    )


def test_junking_one_post_does_not_junk_its_list(site):
    footer = f"\n{'_' * 40}\n{text_of('ham', 9) * 2}"[:1000].encode()

    def post(seed, name):
        fields = {"From": f"{name} via Club <list@club.example>", "List_Post": "<mailto:list@club.example>"}
        return made_up.message(" ".join(text_of("ham", seed).split()[:15]), **fields) + footer

    report(site, "spam", post(1, "Ivo"), BOB)
    soon(site, "spam", lambda: post(2, "Ivo"), BOB)
    assert verdict(site, post(3, "Pia"), BOB) == "ham"


def wave(seed):
    return letter("ham", seed, f"s{next(SERIAL)}@wave{next(SERIAL)}.example")


def test_three_users_or_the_postmaster_stop_a_wave_for_all(site):
    for user in "ann", ANN, BOB:
        report(site, "spam", wave(1), user)
    soon(site, "spam", lambda: wave(1), BOB)
    assert verdict(site, wave(1), DORA) == "ham"
    report(site, "spam", wave(1), CARL)
    report(site, "spam", wave(2))
    for seed in 1, 2:
        soon(site, "spam", lambda seed=seed: wave(seed), DORA)
    assert verdict(site, wave(3), DORA) == "ham"
    report(site, "ham", wave(2), DORA)
    soon(site, "ham", lambda: wave(2), DORA)


@pytest.mark.parametrize(
    ("login", "address", "matches"),
    [
        ("ann", "Ann+shop@Example.test", True),
        ("ANN@example.test", "ann+shop@example.test", True),
        (ANN, "ann@other.test", False),
        (ANN, "sales@example.test", True),
        (ANN, "ann@twin.test", True),
        ("ann", "ann@hosted.test", False),
    ],
)
def test_which_addresses_a_users_reports_cover(trained, login, address, matches):
    trained.configure(
        aliases={"sales@example.test": ANN, "twin.test": "@example.test", "hosted.test": "@hosted.test"}
    )
    trained.run("learn", "--spam", "--user", login, stdin=letter("ham", 1, Delivered_To=address))
    (result,) = trained.json("classify", "--user", address, stdin=letter("ham", 2))
    assert (result["verdict"] == "spam") == matches


def test_an_alias_that_could_be_a_domain_or_a_user_is_refused(trained):
    done = trained.configure(aliases={"twin.test": "example.test"}).run("check-config", status=os.EX_CONFIG)
    assert 'write "@example.test"' in done.stderr


def test_explain_and_status_name_the_report_and_forget_takes_it_back(site):
    report(site, "spam", letter("ham", 1), BOB)
    (listed,) = site.json("status", "--user", BOB)
    assert (listed["label"], listed["from"]) == ("spam", "news@club.example")
    (account,) = site.json("explain", "--user", BOB, stdin=letter("ham", 2))
    assert sum(account["shares"].values()) == pytest.approx(account["score"])
    assert account["shares"]["correction"] > 0 and account["correction"]["id"] == listed["id"]
    assert listed["id"] in site.run("explain", "--user", BOB, stdin=letter("ham", 2)).stdout
    assert site.classify(letter("ham", 2))["verdict"] == "ham"
    soon(site, "spam", lambda: letter("ham", 2), BOB)
    site.run("forget", "--id", listed["id"])
    soon(site, "ham", lambda: letter("ham", 2), BOB)


def test_a_correction_outlasts_retention_and_no_textbook_classifier_uses_it(trained):
    trained.run("learn", "--spam", "--user", BOB, stdin=letter("ham", 1))
    trained.configure(retain_messages=100).run("train")
    assert trained.json("classify", "--user", BOB, stdin=letter("ham", 2))[0]["verdict"] == "spam"
    trained.configure(classifier="occurrence").run("train", "--force")
    assert "correction" not in trained.json("explain", "--user", BOB, stdin=letter("ham", 2))[0]["shares"]


def test_it_reaches_every_host_and_outlasts_a_restart_with_the_database_dead(trained, new_site, postgresql):
    trained.configure(store=postgresql.uri).run("train", "--from-store", trained.state / "store.db")
    other = new_site(store=postgresql.uri)
    trained.serve()
    daemon = other.serve()
    daemon.wait_for_log("reloaded")
    report(trained, "spam", letter("ham", 1), BOB)
    soon(other, "spam", lambda: letter("ham", 2), BOB)
    postgresql.stop(signal.SIGINT)
    daemon.stop()
    other.serve()
    assert verdict(other, letter("ham", 2), BOB) == "spam"
    assert other.json("classify", "--user", BOB, stdin=letter("ham", 2))[0]["verdict"] == "spam"
