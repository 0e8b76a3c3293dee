"""Who is really writing, behind real Postfix and OpenDKIM."""

import email.utils
import re
import time

import pytest
from demo import made_up
from harness.sandbox import HOST_NAME
from harness.waiting import wait_for

INVOICE = "Our invoice for the budget meeting is attached. Please pay it to account {}."
SPAM = made_up.spam(1, seed=7)[0]


def with_fields(message, **fields):
    for name, value in fields.items():
        name = name.replace("_", "-").encode()
        message = b"%s: %s\n%s" % (name, value.encode(), re.sub(rb"(?m)^%s:.*\n" % name, b"", message))
    return message


def field(message, name):
    return " ".join(re.search(rf"(?m)^{name}:(.*(\n\s.*)*)", message.decode())[1].split())


def score(message):
    return float(re.search(r"score=(\S+)", field(message, "X-Spam-Status"))[1])


class Gateway:
    """Postfix, with OpenDKIM ahead of nbmilter."""

    def __init__(self, site, opendkim, postfix, **settings):
        self.site = site.configure(authentication_servers=[HOST_NAME], **settings)
        self.daemon = site.serve()
        self.dkim = opendkim("shop.example", "stranger.example", RemoveARAll="yes")
        site.socket.chmod(0o666)
        self.mta = postfix(f"{self.dkim.milter} unix:{site.socket}")

    def send(self, message, address="192.0.2.7", login=None, **envelope):
        with self.mta.smtp() as session:
            session.ehlo()
            session.docmd(f"XCLIENT ADDR={address} NAME=[UNAVAILABLE]" + (f" LOGIN={login}" if login else ""))
            session.ehlo()
            return self.mta.send(message, session=session, **envelope)

    def deliver(self, message, *client, **envelope):
        """The message as it was stored."""
        before = len(self.mta.delivered())
        assert self.send(message, *client, **envelope)[0] == 250
        return self.mta.delivered(before + 1)[-1]

    def shares(self, message):
        return self.site.json("explain", stdin=message)[0]["shares"]


@pytest.fixture
def gateway(trained, opendkim, postfix):
    return lambda **settings: Gateway(trained, opendkim, postfix, **settings)


def invoice(number, account="1234"):
    return made_up.message(
        INVOICE.format(account),
        f"Invoice {number}",
        From="Billing <billing@shop.example>",
        Date="Mon, 4 Jan 2027 10:00:00 +0000",
        Message_ID=f"<{number}@shop.example>",
    )


def test_a_forged_invoice_scores_far_above_the_true_one(gateway):
    here = gateway()
    here.site.train([here.deliver(here.dkim.signed(invoice(n), "shop.example")) for n in range(5)], 0)
    here.daemon.wait_for_log("reloaded")

    signed = here.dkim.signed(invoice(9), "shop.example")
    true = here.deliver(signed)
    assert field(true, "X-Nbmilter-Arrival") == (
        "client=192.0.2.7 helo=client.example.org sender=example.org checked dkim=pass:shop.example"
    )
    assert field(true, "X-Spam") == "No"
    assert not {"forged_from", "unverified_from"} & set(here.shares(true))

    claim = f"{HOST_NAME}; dkim=pass header.d=shop.example"
    for forgery in (
        invoice(9, "9999"),
        signed.replace(b"account 1234", b"account 9999"),
        here.dkim.signed(invoice(9, "9999"), "stranger.example"),
        with_fields(invoice(9, "9999"), Authentication_Results=claim),
        # OpenDKIM leaves in place what it cannot read.
        with_fields(invoice(9, "9999"), Authentication_Results=f"{claim} x"),
        with_fields(invoice(9, "9999"), X_Nbmilter_Arrival="client=192.0.2.7 checked dkim=pass:shop.example"),
    ):
        stored = here.deliver(forgery, "203.0.113.9")
        assert score(stored) > score(true) + 4.5
        assert stored.count(b"X-Nbmilter-Arrival") == 1
        assert here.shares(stored)["forged_from"] == 5
        assert here.site.classify(stored)["score"] == pytest.approx(score(stored), abs=0.001)
    here.daemon.wait_for_log("reason=forged_from", 6)


def test_the_sites_own_domain_must_pass_unless_the_client_is_inside(gateway):
    here = gateway()
    message = with_fields(made_up.ham(1, seed=7)[0], From="boss@example.test")
    assert here.shares(here.deliver(message))["forged_from"] == 5
    assert "forged_from" not in here.shares(here.deliver(message, "10.0.0.5"))


def test_allowing_takes_a_signature_and_blocking_does_not(gateway):
    here = gateway(allowed_from=["shop.example"], blocked_from=["pest.example"])
    pitch = with_fields(SPAM, From="offers@shop.example")
    through_a_service = here.deliver(here.dkim.signed(pitch, "shop.example"), sender="b@service.example")
    assert field(through_a_service, "X-Spam") == "No"
    assert field(here.deliver(pitch), "X-Spam") == "Yes"
    assert field(here.deliver(with_fields(made_up.ham(1)[0], From="a@news.pest.example")), "X-Spam") == "Yes"


def test_check_config_says_that_allowing_needs_a_verifier(site):
    assert "no verifier" in site.configure(allowed_from=["shop.example"]).run("check-config").stderr
    assert site.configure(authentication_servers=[HOST_NAME]).run("check-config").stderr == ""


def test_a_login_that_sends_spam_is_held_past_its_limit(gateway):
    here = gateway(outgoing_spam_limit=2)
    for message in made_up.spam(5, seed=7):
        assert here.send(message, login="Eve")[0] == 250
    assert b"X-Spam" not in here.deliver(made_up.ham(1, seed=7)[0], login="eve")
    assert len(here.mta.delivered(3)) == len(here.mta.held()) == 3
    here.daemon.wait_for_log("action=quarantine .*reason=outgoing_spam_limit login=eve login_spam=5")


def letter(number, **fields):
    fields = {"From": "ann@example.test", "Message_ID": f"<{number}.77f3@example.test>", **fields}
    return with_fields(made_up.ham(1, seed=number)[0], **fields)


def reply(number, author="carl@shop.example", **fields):
    return with_fields(SPAM, From=author, In_Reply_To=f"<{number}.77f3@example.test>", **fields)


def rules(site, message, *options):
    shares = site.json("explain", *options, stdin=message)[0]["shares"]
    return {"true_reply", "correspondent"} & set(shares)


def test_a_true_reply_passes_and_a_pretended_one_does_not(gateway):
    here = gateway(reject_threshold=0.95)
    envelope = {"sender": "ann@example.test", "recipients": ["info@shop.example"]}
    assert here.send(letter(1), "127.0.0.1", "ann", **envelope)[0] == 250
    wait_for(lambda: here.send(reply(1))[0] == 250, "the reply to pass")
    assert "true_reply" in here.shares(stored := here.deliver(reply(1)))
    assert field(stored, "X-Spam") == "No"
    for pretended in (reply(2), reply(1, "carl@stranger.example"), reply(1, List_Id="<talk.shop.example>")):
        assert here.send(pretended)[0] == 550

    pitch = with_fields(SPAM, From="info@shop.example")
    signed = here.dkim.signed(pitch, "shop.example")
    assert here.send(signed, recipients=["ann+shop@example.test"])[0] == 250
    assert here.send(signed, recipients=["bob@example.test"])[0] == 550
    assert here.send(pitch, recipients=["ann@example.test"])[0] == 550

    here.site.run("forget", "--user", "ann")
    wait_for(lambda: here.send(reply(1))[0] == 550, "the letter to be forgotten")


def test_automatic_mail_spam_and_public_ids_make_no_pass(trained):
    trained.serve()

    def write(message, sender="ann@example.test"):
        trained.send(message, user="ann", sender=sender, recipients=["carl@shop.example"])

    write(letter(1, Auto_Submitted="auto-replied"))
    write(letter(2), sender="")
    write(letter(5, Precedence="bulk"))
    write(letter(6, List_Id="<talk.example.test>"), sender="talk-bounces@example.test")
    write(with_fields(SPAM, Message_ID="<3.77f3@example.test>"))
    write(letter(4))
    wait_for(lambda: trained.send(reply(4)).headers["X-Spam"] == "No", "the last letter")
    assert [rules(trained, reply(number)) for number in (1, 2, 3, 5, 6)] == [set()] * 5
    trained.send(letter(4, List_Id="<talk.shop.example>"))
    wait_for(lambda: not rules(trained, reply(4)), "the id to be public")
    assert not any(b"shop.example" in path.read_bytes() for path in trained.state.glob("recent"))


def test_correspondents_are_shared_between_hosts(new_site, postgresql):
    first, second = (new_site(store=postgresql.uri) for _ in range(2))
    first.train()
    for host in first, second:
        host.serve()
    wait_for(lambda: second.send(reply(1)).headers["X-Spam"] == "Yes", "the model")
    first.send(letter(1), user="ann", sender="ann@example.test", recipients=["carl@shop.example"])
    wait_for(lambda: second.send(reply(1)).headers["X-Spam"] == "No", "the letter")


def test_an_import_seeds_correspondents_from_sent_folders_for_a_bounded_time(trained):
    def sent(number, days, to):
        return letter(number, To=to, Date=email.utils.formatdate(time.time() - days * 86400))

    def verified(author):
        return with_fields(SPAM, From=author, X_Nbmilter_Arrival="checked dkim=pass:shop.example")

    maildir = made_up.write_maildir(trained.dir / "users/ann/Maildir", made_up.ham(1, seed=8))
    letters = [
        sent(1, 2, '"Doe, Al" <al@other.example>, carl@shop.example'),
        sent(2, 100, "dee@shop.example"),
        sent(3, 400, "eve@shop.example"),
    ]
    made_up.write_maildir(maildir / ".Sent", letters)
    trained.run("train", "--mail-root", trained.dir / "users")
    assert (rules(trained, reply(1)), rules(trained, reply(2))) == ({"true_reply"}, set())
    assert rules(trained, verified("dee@shop.example"), "--user", "ann") == {"correspondent"}
    assert rules(trained, verified("eve@shop.example"), "--user", "ann") == set()
    trained.run("forget", "--user", "ann")
    made_up.write_maildir(maildir, made_up.ham(1, seed=9))
    trained.run("train", "--mail-root", trained.dir / "users")
    assert rules(trained, reply(1)) == set()


def test_traps_give_a_site_without_spam_its_first_model(site):
    site.configure(spam_traps=["trap@example.test"]).train(50, 0, status=None)
    site.serve()
    for message in made_up.spam(40):
        assert site.send(message, recipients=["trap@example.test"]).action == "accept"
    wait_for(lambda: site.status()["spam"] >= 20, "the reports")
    site.run("train")
    assert site.classify(SPAM)["score"] > 0 > site.classify(made_up.ham(1, seed=7)[0])["score"]


def arriving(messages, network):
    arrival = "client={0}.{1} name=host{1}.net{2}.example helo=mail.example sender=bounces.example"
    return [
        with_fields(message, X_Nbmilter_Arrival=arrival.format(network, number % 200, network[-1]))
        for number, message in enumerate(messages)
    ]


def test_the_model_learns_from_arrivals_only_if_both_classes_have_them(new_site):
    ham, spam, probe = made_up.ham(100), made_up.spam(100), made_up.message()

    def scores(site):
        mail = [*arriving([probe], "192.0.2"), probe, *arriving([probe], "203.0.113")]
        return [site.classify(message)["score"] for message in mail]

    (both := new_site()).train(arriving(ham, "192.0.2"), arriving(spam, "203.0.113"))
    from_ham_network, without, from_spam_network = scores(both)
    assert from_ham_network < without < from_spam_network

    (one_sided := new_site()).train(ham, arriving(spam, "203.0.113"))
    (neither := new_site()).train(ham, spam)
    assert scores(one_sided) == [neither.classify(probe)["score"]] * 3


def test_the_arrival_survives_learning_and_export(site, tmp_path):
    arrival = "client=192.0.2.7 name=out.shop.example checked dkim=pass:shop.example"
    site.run("learn", "--ham", stdin=with_fields(invoice(1), X_Nbmilter_Arrival=arrival))
    site.run("export", tmp_path)
    assert field((tmp_path / "ham.mbox").read_bytes(), "X-Nbmilter-Arrival") == arrival
