"""The whole loop, with the shipped Dovecot files at their real paths."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from demo import made_up
from harness.process import as_user, owned_folder
from harness.site import CHECKOUT

SHIPPED = Path("/usr/share/nbmilter/dovecot")
CAMPAIGN = "timeshare villa cruise resort lagoon getaway cabin voyage sunset marina"

# Dovecot's vsz_limit, which `learn` inherits, has no room for a sanitizer's shadow memory.
within_dovecots_memory_limit = pytest.mark.unsanitized


@pytest.fixture
def imap(trained, dovecot):
    """A Dovecot that reports to `trained`, which is laid out as the package does it."""
    shutil.copytree(CHECKOUT / "config/dovecot", SHIPPED, dirs_exist_ok=True)
    subprocess.run(["chown", "-R", "nbmilter:", trained.state], check=True)
    owned_folder(trained.state / "reports", "nbmilter", 0o770, "nbmilter-report")
    config = Path("/etc/nbmilter/nbmilter.yaml")
    config.parent.mkdir(exist_ok=True)
    config.symlink_to(trained.config)
    server = dovecot((SHIPPED / "95-nbmilter.conf").read_text())
    yield server
    config.unlink()
    assert "Error" not in server.log


def counts(site):
    status = site.status()
    return status["ham"] - 250, status["spam"] - 250


@within_dovecots_memory_limit
def test_moving_mail_to_junk_gets_the_next_of_its_kind_filed(trained, imap, postfix):
    trained.configure(socket_mode="0666").serve()
    mta = postfix(trained.address, lmtp=imap.lmtp)
    *reported, unseen = made_up.ham(21, topic=CAMPAIGN)
    for mail in reported:
        assert mta.send(mail)[0] == 250
    imap.stored(20)
    imap.move("INBOX", "Junk", messages="1:*")
    assert counts(trained) == (0, 20)

    trained.run("train", "--if-new", user="nbmilter")
    assert mta.send(unseen)[0] == 250
    assert sum(b"X-Spam-Flag: YES" in mail for mail in imap.stored(21, folder="Junk")) == 1
    assert "Forgot 20" in trained.run("forget", "--user", "user@example.test").stdout


@within_dovecots_memory_limit
def test_a_move_out_of_junk_is_ham_unless_it_is_to_trash(trained, imap):
    with imap.imap() as session:
        for mail in made_up.spam(5, seed=1):
            session.append("Junk", None, None, mail)
    for trash in ("Trash", '"Deleted Items"', '"&BBoEPgRABDcEOAQ9BDA-"', "Spam"):
        imap.move("Junk", trash)
    assert counts(trained) == (0, 5)
    imap.move("Junk", "INBOX")
    assert counts(trained) == (1, 4)


def test_dovecots_user_cannot_read_the_store(trained, imap):
    reporter = ["setpriv", "--reuid=vmail", "--regid=vmail", "--groups=nbmilter-report"]
    for name in ("store.db", "model"):
        assert subprocess.run([*reporter, "test", "-r", trained.state / name]).returncode == 1
    export = subprocess.run([*reporter, *trained.command("export", imap.mail_root / "out")])
    assert export.returncode == os.EX_NOPERM
    outsider = as_user("postfix", trained.command("learn", "--spam"))
    assert subprocess.run(outsider, input=made_up.message()).returncode == os.EX_NOPERM
