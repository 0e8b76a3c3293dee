"""Who is really writing, behind real Postfix and OpenDKIM."""

import re

import pytest
from demo import made_up
from harness.sandbox import HOST_NAME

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


def test_the_arrival_survives_learning_and_export(site, tmp_path):
    arrival = "client=192.0.2.7 name=out.shop.example checked dkim=pass:shop.example"
    site.run("learn", "--ham", stdin=with_fields(invoice(1), X_Nbmilter_Arrival=arrival))
    site.run("export", tmp_path)
    assert field((tmp_path / "ham.mbox").read_bytes(), "X-Nbmilter-Arrival") == arrival
