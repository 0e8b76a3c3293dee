"""Mail through the real Postfix and the real Sendmail."""

import email
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from demo import made_up
from harness.process import free_port, owned_folder
from harness.site import CHECKOUT
from harness.waiting import DEADLINE, wait_for

HAM = made_up.ham(1, seed=1)[0]
SPAM = made_up.spam(1, seed=1)[0]
GTUBE = made_up.message(made_up.GTUBE)
FORGED = (
    b"X-Spam: No\nx-spam-flag: NO\nX-SPAM: No\nX-Spam-Status: No,\n\tforged\nX-Spam-Flag: NO\nx-spam: No\n"
)


def fields(message, name):
    return email.message_from_bytes(message).get_all(name, [])


@pytest.fixture
def site(trained):
    """Trained, and with a socket that Postfix's user can reach."""
    return trained.configure(socket_group="postfix")


@pytest.mark.parametrize("tcp", [False, True], ids=["unix", "tcp"])
def test_tags_and_rejects(site, mta, tcp):
    if tcp:
        site.configure(listen=f"inet:127.0.0.1:{free_port()}")
    daemon = site.serve()
    server = mta(site.address)
    for message, answer, flags in (HAM, "No", []), (FORGED + SPAM, "Yes", ["YES"]):
        stored = server.deliver(message)
        assert (fields(stored, "X-Spam"), fields(stored, "X-Spam-Flag")) == ([answer], flags)
        (status,) = fields(stored, "X-Spam-Status")
        assert re.fullmatch(answer + r", score=\S+ probability=\S+ model=\w{8}", status)

    site.configure(threshold=0.9, reject_threshold=0.9, reject_text="100% spam, %s")
    daemon.reload()
    daemon.wait_for_log("reloaded")
    with server.smtp() as session:
        refusal = server.send(SPAM, session=session)
        code, text = server.send(HAM, session=session)
    assert code == 250
    queue_id = re.search(r"queue_id=(\w+)", daemon.wait_for_log("action=reject")[0])[1]
    assert refusal == (550, f"5.7.1 100% spam, %s (queue id {queue_id})")
    logged = daemon.wait_for_log("client=127.0.0.1 verdict=ham", 2)[-1]
    assert re.search(r"queue_id=(\w+)", logged)[1] in text
    server.delivered(3)
    assert fields(server.deliver(SPAM, recipients=["postmaster@example.test"]), "X-Spam") == ["Yes"]


def test_actions_add_up_and_exempt_mail_loses_forged_headers(site, mta):
    site.configure(subject_tag="[SPAM]", quarantine_threshold=0.999, allowed_senders=["friend.example"])
    site.configure(recipient_thresholds={"lenient@example.test": {"quarantine_threshold": "off"}}).serve()
    server = mta(site.address)

    assert server.send(GTUBE)[0] == 250
    (held,) = wait_for(server.held, "the message in quarantine")
    assert b"X-Spam-Flag: YES" in held and b"Subject: [SPAM] Hello" in held

    for subject, tagged in (
        ("=?utf-8?q?caf=C3=A9?=", "[SPAM] =?utf-8?q?caf=C3=A9?="),
        ("one\n two", "[SPAM] one\n two"),
    ):
        stored = server.deliver(made_up.message(made_up.GTUBE, subject), recipients=["lenient@example.test"])
        assert fields(stored, "Subject") == [tagged]
    assert b"x-spam" not in server.deliver(FORGED + GTUBE, sender="ann@friend.example").lower()


def score_on_the_wire(stored):
    return pytest.approx(float(re.search(r"score=(\S+)", fields(stored, "X-Spam-Status")[0])[1]), abs=0.001)


def test_a_message_has_one_score_on_the_wire_and_as_stored(site, mta):
    site.configure(subject_tag="[SPAM]").serve()
    server = mta(site.address)
    for message in HAM, SPAM:
        stored = server.deliver(message)
        assert site.classify(stored)["score"] == score_on_the_wire(stored)


@pytest.mark.parametrize("missing", ["X-None", "Date", "Message-ID", "Date|Message-ID"])
def test_neither_the_helo_nor_a_missing_field_makes_the_stored_copy_another_message(site, mta, missing):
    site.serve()
    server = mta(
        site.address, **({"local_header_rewrite_clients": ""} if "postfix" in mta.__qualname__ else {})
    )
    message = re.sub(rb"(?m)^(%s):.*\n" % missing.encode(), b"", HAM)
    with server.smtp() as session:
        session.ehlo("by")
        session.mail("sender@example.org")
        session.rcpt("user@example.test")
        time.sleep(1.1 if missing == "Date" else 0)  # so that the MTA's two times differ
        assert session.data(message.replace(b"\n", b"\r\n"))[0] == 250
    (stored,) = server.delivered(1)
    assert site.classify(stored)["score"] == score_on_the_wire(stored)
    for copy in message, stored:
        site.run("learn", "--ham", stdin=copy)
    assert site.status()["ham"] == 251


def test_odd_messages_get_their_headers(site, mta):
    site.serve()
    server = mta(site.address)
    long_field = b"References:" + b" <made-up@example.org>\n" * 1200
    for message in b"Subject: no body\n", b"\nno header\n", long_field + HAM, HAM + b"filler\n" * 300_000:
        assert len(fields(server.deliver(message), "X-Spam-Status")) == 1


@pytest.mark.threads
def test_loses_nothing_while_retrained_and_reloaded_under_load(site, mta):
    daemon = site.serve()
    server = mta(site.address)
    done = Event()

    def keep_sending():
        sent = 0
        with server.smtp() as session:
            while not done.is_set():
                assert server.send(SPAM if sent % 2 else HAM, session=session)[0] == 250
                sent += 1
        return sent

    with ThreadPoolExecutor(3) as pool:
        senders = [pool.submit(keep_sending) for _ in range(3)]
        try:
            models = {site.status()["model"]}
            for seed in 5, 6:
                daemon.wait_for_log(f"message .* model={site.status()['model']}", 5)
                site.train(made_up.ham(10, seed), made_up.spam(10, seed))
                daemon.send_signal(signal.SIGHUP)
                models.add(site.status()["model"])
            daemon.wait_for_log(f"message .* model={site.status()['model']}", 5)
        finally:
            done.set()
        sent = sum(sender.result() for sender in senders)
    statuses = [fields(stored, "X-Spam-Status")[0] for stored in server.delivered(sent)]
    assert len(statuses) == sent and len(models) == 3
    assert {status.partition("model=")[2] for status in statuses} == models


def test_a_stop_waits_for_an_smtp_transaction(site, mta):
    daemon = site.serve()
    server = mta(site.address)
    with server.smtp() as session:
        session.ehlo()
        session.mail("sender@example.org")
        daemon.send_signal(signal.SIGTERM)
        daemon.wait_for_log("stopping in_flight=1")
        session.rcpt("user@example.test")
        assert session.data(GTUBE.decode())[0] == 250
        assert daemon.process.wait(DEADLINE) == 0
    assert fields(server.delivered(1)[0], "X-Spam") == ["Yes"]


def test_chrooted_postfix_reaches_a_socket_in_its_queue(site, postfix):
    server = postfix("unix:nbmilter/milter.sock", chroot=True)
    folder = owned_folder(server.queue / "nbmilter", "nbmilter", 0o755)
    site.configure(listen=f"unix:{folder}/milter.sock").serve()
    assert fields(server.deliver(SPAM), "X-Spam") == ["Yes"]


def test_postfix_never_bounces_local_mail(site, postfix):
    daemon = site.configure(reject_threshold=0.999).serve()
    server = postfix(site.address)
    server.submit(GTUBE)
    assert fields(server.delivered(1)[0], "X-Spam") == ["Yes"]
    assert "action=tag" in daemon.wait_for_log("would=reject reason=local_submission")[0]


def test_sendmail_never_bounces_local_mail(site, sendmail):
    daemon = site.configure(reject_threshold=0.999).serve()
    server = sendmail(site.address)
    own_settings = f"""\
define(`MSP_QUEUE_DIR', `{owned_folder(server.dir / "client-queue", "vmail")}')
define(`confRUN_AS_USER', `vmail')
define(`confSERVICE_SWITCH_FILE', `{server.dir}/switch')
define(`RELAY_MAILER_ARGS', `TCP $h {server.port}')
"""
    macros, config = "/usr/share/sendmail/cf/", server.dir / "submit.cf"
    recipe = ["m4", f"-D_CF_DIR_={macros}", f"{macros}m4/cf.m4", "-", f"{macros}cf/submit.mc"]
    config.write_bytes(subprocess.check_output(recipe, input=own_settings.encode()))
    command = ["/usr/libexec/sendmail/sendmail", "-C", config, "-i", "user@example.test"]
    subprocess.run(command, input=GTUBE, check=True, timeout=DEADLINE)
    (stored,) = server.delivered(1)
    assert fields(stored, "X-Spam") == ["Yes"]
    assert "action=tag" in daemon.wait_for_log("would=reject reason=local_submission")[0]

    # The line counts only at the top, and only from this host.
    line = f"Received: {fields(stored, 'Received')[1]}\n".encode()
    assert site.send(line + GTUBE, client="127.0.0.1").action == "accept"
    assert site.send(line + GTUBE, client="192.0.2.7").action == "reject"
    assert (
        site.send(b"Received: by proxy.example.test\n" + line + GTUBE, client="127.0.0.1").action == "reject"
    )


def test_postfix_reports_logins_and_clients(site, postfix):
    daemon = site.configure(trusted_networks=["127.0.0.8/29"]).serve()
    server = postfix(site.address)
    with server.smtp() as session:
        session.ehlo()
        assert session.docmd("XCLIENT", "LOGIN=ann")[0] == 220
        session.ehlo()
        server.send(GTUBE, session=session)
    with server.smtp("127.0.0.9") as session:
        server.send(GTUBE, session=session)
    assert [fields(stored, "X-Spam") for stored in server.delivered(2)] == [[], []]
    daemon.wait_for_log("reason=", 2)
    assert re.findall(r"reason=(\w+)", daemon.log) == ["authenticated", "trusted_networks"]


def test_the_documented_line_filters_and_lets_mail_pass_while_the_filter_is_down(site, mta, request):
    name = request.node.callspec.params["mta"]
    (snippet,) = (CHECKOUT / "config" / name).iterdir()
    line = snippet.read_text().splitlines()[-1]
    assert re.search(r"{.*}|S=[^,]*", line)[0] in (CHECKOUT / "docs/mta.md").read_text()
    # Out of the file, so that the default applies; the harness still has to know it.
    site.configure(listen=None).settings["listen"] = "inet:127.0.0.1:8897"
    daemon, server = site.serve(), mta(line.removeprefix("smtpd_milters = "))
    assert fields(server.deliver(SPAM), "X-Spam") == ["Yes"]
    daemon.stop()
    assert fields(server.deliver(SPAM), "X-Spam") == []
