"""Follows docs/tasks.md, with the commands and settings that the page itself gives."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest
import yaml
from demo import made_up
from harness.site import CHECKOUT
from harness.waiting import wait_for

ANN, EVE = "ann@example.org", "eve@example.org"
EXAMPLE_QUEUE_ID = "4F2A91C07B"

SECTIONS = {
    title: [textwrap.dedent(block) for block in re.findall(r"(?m)(?:^    .*\n)+", text)]
    for title, text in re.findall(
        r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", (CHECKOUT / "docs/tasks.md").read_text()
    )
}


class Postmaster:
    """Works through the indented blocks of one section, in order."""

    def __init__(self, site, title):
        self.site, self.blocks = site, list(SECTIONS[title])
        self.daemon = site.serve()

    def next_step(self, own_values=None, status=0):
        """Applies a block of settings, or runs a block of commands and returns their output."""
        block = self.blocks.pop(0)
        for example, own in (own_values or {}).items():
            block = block.replace(example, str(own))
        if not block.startswith("sudo "):
            self.site.configure(**yaml.safe_load(block))
            return ""
        return "".join(self._run(line, status) for line in block.splitlines())

    def reload(self):
        before = self.daemon.log.count("reloaded")
        self.daemon.reload()
        wait_for(lambda: self.daemon.log.count("reloaded") > before, "the reload")

    def _run(self, line, status):
        if line == "sudo systemctl reload nbmilter":
            self.reload()
            return ""
        done = subprocess.run(
            line.removeprefix("sudo "), shell=True, cwd=self.site.dir, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done.stdout


@pytest.fixture
def link():
    """Puts a scratch config where its program looks by default."""
    links = []

    def make(path, target):
        links.append(Path(path))
        links[-1].parent.mkdir(exist_ok=True)
        links[-1].symlink_to(target)

    yield make
    for path in links:
        path.unlink()


@pytest.fixture
def follow(request, link):
    """Serves `site`, and follows the section that the test is named after, to its end."""
    postmasters = []

    def start(site):
        link("/etc/nbmilter/nbmilter.yaml", site.config)
        (title,) = (title for title in SECTIONS if name_of_test(title) == request.node.name)
        postmasters.append(Postmaster(site, title))
        return postmasters[0]

    yield start
    assert postmasters[0].blocks == []


def name_of_test(title):
    return "test_" + title.lower().replace("'", "").replace(" ", "_")


def verdict(site, message, recipient=ANN):
    return site.send(message, recipients=[recipient]).headers["X-Spam"]


def wait_for_verdict(site, message, expected, recipient=ANN):
    wait_for(lambda: verdict(site, message, recipient) == expected, f"X-Spam: {expected}")


def wait_for_history(site, count):
    wait_for(lambda: len(site.json("history")) >= count, "the history")


def as_delivered(site, message):
    added = site.send(message, recipients=[ANN]).added
    return "".join(f"{name}: {value}\n" for name, value in added).encode() + message


def raffle(text="Congratulations, lucky winner! Claim your lottery prize instantly: the jackpot cash reward"):
    """Wanted mail that reads like spam."""
    body = (
        f"{text}\nand bonus voucher of the parish raffle, from the vicar at the tombola stall in the vestry."
    )
    return made_up.message(body, "Parish raffle winner", From="vicar@example.com", X_Mailer="MassSend Pro")


def test_every_task_has_a_test():
    assert SECTIONS and {name_of_test(title) for title in SECTIONS} <= set(globals())


def test_a_wanted_message_went_to_junk(trained, follow, dovecot, link):
    postmaster, imap = follow(trained.configure(threshold=0.8)), dovecot()
    link("/etc/dovecot/dovecot.conf", imap.config)
    imap.append("Junk", as_delivered(trained, raffle()), *made_up.spam(2, seed=1), user=ANN)
    later = raffle(
        "Exclusive casino spins, guaranteed! Your unclaimed sweepstakes gift expires: urgent million"
    )
    assert verdict(trained, later) == "Yes"

    assert "Verdict: spam" in postmaster.next_step()
    wait_for_verdict(trained, later, "No")
    assert verdict(trained, later, EVE) == "Yes"


def test_a_message_was_refused_or_held(trained, follow, postfix, monkeypatch):
    postmaster = follow(trained.configure(socket_group="postfix", threshold=0.8, reject_threshold=0.8))
    server = postfix(trained.address)
    code, reply = server.send(raffle(), sender="vicar@example.com")
    assert code == 550
    queue_id = re.search(r"queue id (\w+)", reply)[1]
    wait_for_history(trained, 1)

    assert queue_id in postmaster.next_step()
    assert "Subject: Parish raffle" in postmaster.next_step({EXAMPLE_QUEUE_ID: queue_id})
    assert "Today:   ham" in postmaster.next_step({EXAMPLE_QUEUE_ID: queue_id})
    wait_for(lambda: server.send(raffle(), sender="vicar@example.com")[0] == 250, "the second try")
    assert b"X-Spam: No" in server.delivered(1)[0]

    trained.configure(reject_threshold=None, quarantine_threshold=0.8)
    postmaster.reload()
    queue_id = server.send(made_up.message(made_up.GTUBE))[1].split()[-1]
    wait_for(lambda: trained.json("history", "--action", "quarantine"), "the history")
    monkeypatch.setenv("MAIL_CONFIG", str(server.etc))
    postmaster.next_step({EXAMPLE_QUEUE_ID: queue_id})
    assert b"GTUBE" in server.delivered(2)[1]


def test_a_wave_of_spam_is_coming_in(trained, follow):
    def wave(text):
        return made_up.message(text, "Meeting agenda", From="office@pest.example")

    pitch = """Please review the draft budget and the project schedule before the planning meeting on Tuesday.
        The slides and the minutes of the workshop are ready, and the contract was approved. Your number is"""
    other = wave("The server backup and the database migration had a timeout, see the logs of the build.")
    postmaster = follow(trained)
    (trained.dir / "wave.eml").write_bytes(as_delivered(trained, wave(f"{pitch} 1")))
    assert verdict(trained, wave(f"{pitch} 2"), EVE) == verdict(trained, other) == "No"

    postmaster.next_step()
    wait_for_verdict(trained, wave(f"{pitch} 3"), "Yes", EVE)
    postmaster.next_step()
    wait_for_history(trained, 3)
    got_through = postmaster.next_step()
    assert ANN in got_through and EVE in got_through
    assert verdict(trained, other) == "Yes"


def test_a_users_password_is_stolen(trained, follow):
    def send_as_thief(message, to="victim@example.net"):
        return trained.send(message, sender="boss@example.org", recipients=[to], user=ANN)

    postmaster = follow(trained)
    spam = made_up.spam(31, topic="winner lottery prize claim million congratulations jackpot")
    assert not any(send_as_thief(message).quarantine for message in spam[:30])
    postmaster.daemon.wait_for_log("login_spam=21")
    bait = made_up.message(From=ANN, To="thief@winner.example", Message_ID="<bait@example.org>")
    send_as_thief(bait, "thief@winner.example")
    reply = made_up.message(From="thief@winner.example", In_Reply_To="<bait@example.org>")
    wait_for(lambda: "true_reply" in trained.run("explain", stdin=reply).stdout, "the correspondent")
    planted = made_up.spam(1, seed=3)[0]
    trained.run("learn", "--ham", "--user", ANN, stdin=planted)
    wait_for_verdict(trained, planted, "No")

    postmaster.next_step()
    assert postmaster.next_step().count("victim@example.net") == 30
    assert send_as_thief(spam[30]).quarantine
    preview = trained.run("forget", "--user", ANN, "--dry-run").stdout
    correspondents = re.search(r"Would forget (\d+ correspondents?)\.", preview)[1]
    assert f"Forgot {correspondents}." in postmaster.next_step()
    wait_for_verdict(trained, planted, "Yes")
    assert "true_reply" not in trained.run("explain", stdin=reply).stdout


def test_a_user_has_made_wrong_reports(trained, follow):
    def report_as_spam(messages, folder):
        trained.run("learn", "--spam", "--user", EVE, made_up.write_folder(trained.dir / folder, messages))
        trained.run("train")

    postmaster, wanted = follow(trained), made_up.ham(12, seed=1)
    made_up.write_maildir(trained.dir / "vmail/example.org/eve/Maildir", made_up.ham(5, seed=3))
    trained.run("train", "--mail-root", trained.dir / "vmail")
    report_as_spam(wanted, "wrong")
    wait_for_verdict(trained, wanted[0], "Yes", EVE)
    assert verdict(trained, wanted[0], ANN) == "No"

    overview = postmaster.next_step()
    assert f"12 labels from {EVE}" in overview and "Would forget 12 messages" in overview
    postmaster.next_step()
    wait_for_verdict(trained, wanted[0], "No", EVE)

    report_as_spam(made_up.ham(3, seed=2), "right")
    assert "Accepted 3 labels" in (accepted := postmaster.next_step())
    assert "from 255 ham and 253 spam" in accepted


def test_the_site_has_no_saved_spam(site, follow):
    made_up.write_maildir(site.dir / "vmail/example.org/ann/Maildir", made_up.ham(250))
    postmaster = follow(site)
    assert "Learned 250 ham" in postmaster.next_step({"/var/vmail": site.dir / "vmail"}, os.EX_DATAERR)
    postmaster.next_step()
    postmaster.next_step()
    for message in made_up.spam(60):
        assert verdict(site, message, "old-sales@example.org") == "No"
    wait_for(lambda: site.status()["spam"] == 60, "the trap's reports")
    assert "60 spam" in postmaster.next_step()

    site.run("train", "--if-new")
    wait_for_verdict(site, made_up.spam(1, topic="winner lottery prize claim million jackpot")[0], "Yes")
    assert verdict(site, made_up.ham(1, seed=1)[0]) == "No"
