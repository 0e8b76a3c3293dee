"""What `classify` and `explain` show, and that a message has one score wherever it is met."""

import base64
import email
import email.policy
import re

import pytest
from demo import made_up

GTUBE = "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X"
RELAYED = (
    b"Received: from pc.example.org by mail.example.org (Postfix) with ESMTPSA id 1\n"
    b"Received: by relay.example.org with SMTP id 2;\n\tSat, 2 Jan 2027 09:00:00 +0000\n"
)
MIXED = (
    b"Date: Sat, 2 Jan 2027 09:00:00 +0000\nMessage-ID: <1@example.org>\n"
    b"From: a@example.org\nSubject: =?koi8-r?b?xME=?=\n folded\n"
    b"Content-Type: multipart/mixed; boundary=b\n\n"
    b"--b\nContent-Type: application/pdf\nContent-Transfer-Encoding: base64\n\n"
    + base64.encodebytes(bytes(200_000))
    + b"--b\nContent-Type: text/html; charset=latin1\n\n"
    b"<p hidden>filler</p>caf\xe9\n.\nFrom here\n--b--\n\n\n"
)


def test_a_message_has_one_score_and_one_identity_through_postfix_and_dovecot(trained, postfix, dovecot):
    imap = dovecot()
    trained.configure(socket_mode="0666", subject_tag="[Junk?]").serve()
    mta = postfix(trained.address, lmtp=imap.lmtp)
    spam = made_up.spam(3, seed=5)
    sent = [*made_up.ham(2, seed=5), spam[0], RELAYED + spam[1], b"X-Spam: No\n" + spam[2], MIXED]
    for mail in sent:
        assert mta.send(mail)[0] == 250
    stored = imap.stored(len(sent))
    assert sum(b"Subject: [Junk?] " in mail for mail in stored) == 3

    def score(mail):
        return trained.json("classify", stdin=mail)[0]["score"]

    for mail in stored:
        assert b"with LMTP" in mail
        assert score(mail) == pytest.approx(float(re.search(rb"score=(\S+)", mail)[1]), abs=0.001)
    assert sorted(map(score, stored)) == sorted(map(score, sent))
    for mail in stored + sent:
        trained.run("learn", "--ham", stdin=mail)
    assert trained.status()["ham"] == 250 + len(sent)


def test_explain_shows_what_was_read_and_shares_that_add_up(trained):
    [result] = trained.configure(prior=0.2).json("explain", stdin=MIXED)
    assert (result["subject"], result["text"]) == ("да folded", "café . From here")
    assert result["has_hidden_text"]
    assert result["shares"]["prior"] == pytest.approx(-1.386, abs=0.001)
    assert sum(result["shares"].values()) == pytest.approx(result["score"])
    assert result["score"] == trained.json("classify", stdin=MIXED)[0]["score"]


def test_explain_lists_the_hosts_that_links_lead_to(site):
    mail = b"Content-Type: text/html\n\n<a href='http://a.example/?u=http://b.example'>go</a> www.c.example\n"
    assert site.json("explain", stdin=mail)[0]["links"] == ["a.example", "b.example", "www.c.example"]


def test_explain_fits_one_screen_and_keeps_mail_as_text(trained):
    mail = made_up.spam(1, seed=6)[0].replace(b"Subject: ", b"Subject: \x1b[2J\xc2\x9b\xe2\x80\xae ", 1)
    shown = trained.run("explain", stdin=mail).stdout
    assert "Verdict: spam" in shown
    assert re.search(r"Toward spam.*\n +\+\d\.\d+ +\d+ +\d+ +\w", shown)
    assert len(shown.splitlines()) <= 30
    assert shown.replace("\n", "").isprintable()


def test_classify_names_a_limit_and_agrees_with_the_daemon_on_gtube(trained):
    [deep] = trained.json("classify", stdin=b"Content-Type: message/rfc822\n\n" * 200)
    assert deep["limits"] == "depth"
    assert trained.run("classify", stdin=made_up.message(GTUBE)).stdout == "spam 1000.000 1.0000 -\n"


def test_with_no_model_it_says_how_to_train(site):
    done = site.run("classify", stdin=made_up.message())
    assert done.stdout == "untrained -\n"
    assert "nbmilter train" in done.stderr
    assert site.json("explain", stdin=MIXED)[0]["subject"] == "да folded"


def test_explain_shows_the_passage_that_decided_and_adds_up(trained):
    pitch = "Winner! Claim your lottery prize, a guaranteed cash jackpot voucher, before the bonus expires."
    filler = [email.message_from_bytes(text, policy=email.policy.default) for text in made_up.ham(20, seed=8)]
    text = "".join(each.get_body(("plain",)).get_content() for each in filler)
    mail = made_up.message(
        text + pitch + "\n" + text, "Lottery jackpot winner", From="ada@winner.example", To="uma@example.test"
    )
    [result] = trained.json("explain", stdin=mail)
    assert (result["verdict"], result["passage_decided"]) == ("spam", True)
    assert "claim your lottery prize" in result["passage"]
    assert len(result["passage"]) < len(text) / 10
    assert sum(result["shares"].values()) == pytest.approx(result["score"], abs=0.001)
    assert re.search("Passage: .*claim your lottery prize", trained.run("explain", stdin=mail).stdout)
