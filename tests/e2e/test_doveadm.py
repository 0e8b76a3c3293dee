"""Mail that a real Dovecot has stored: through doveadm, `train --dovecot` and `train --mail-root`."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest
from demo import made_up
from harness.dovecot import by_version
from harness.site import CHECKOUT

USERS = ("ann@example.test", "bob@example.test")
OUR_VERDICT = b"X-Spam-Status: Yes, score=7.214 probability=0.9993 model=3fa2c1d0\n"
# Longer than one compressed block, not UTF-8, with lines like doveadm's own, and with no last line feed.
AWKWARD = made_up.message(made_up.ham(1, seed=7)[0].hex() * 200) + b"\xfc\n\f\nuid: 9\ntext:\nTo: a\n\nend"
HAM, SPAM = [*made_up.ham(24), AWKWARD], made_up.spam(25)


def location_settings(location):
    """Takes a mail_location, which Dovecot 2.4 splits into several settings."""
    driver, path, *options = location.split(":")
    split = "\n".join([f"mail_driver={driver}", f"mail_path={path}", *options, ""])
    for old, new in (
        ("INBOX", "mail_inbox_path"),
        ("LAYOUT", "mailbox_list_layout"),
        ("DIRNAME", "mailbox_directory_name"),
    ):
        split = split.replace(f"{old}=", f"{new}=")
    return by_version(f"mail_location = {location}\n", split)


@pytest.fixture
def storing(dovecot):
    """Starts a Dovecot that doveadm finds by itself and that lists its users."""
    users = Path("/etc/dovecot/users")
    users.parent.mkdir(exist_ok=True)
    users.write_text("".join(f"{user}:::::::\n" for user in USERS))
    config = users.with_name("dovecot.conf")

    listing = by_version(
        f"userdb {{\n driver = passwd-file\n args = {users}\n}}\n",
        f"userdb passwd-file {{\n passwd_file_path = {users}\n}}\n",
    )

    def start(location, more=""):
        server = dovecot(location_settings(location) + listing + more)
        config.unlink(missing_ok=True)
        config.symlink_to(server.config)
        return server

    yield start
    config.unlink(missing_ok=True)


def fill(server):
    """With HAM and SPAM where they should be learned, and other mail where it should not."""
    ann, bob = USERS
    others = iter(made_up.ham(10, seed=1))
    server.append("INBOX", *HAM[:20], flags=r"\Seen", user=ann)
    server.append("Archive", *HAM[20:23], flags=r"\Seen", user=ann)
    server.append("INBOX", OUR_VERDICT + HAM[23], HAM[24], flags=r"\Seen $NotJunk", user=bob)
    server.append("Junk", *SPAM[:20], user=ann)
    server.append("Indésirables", *SPAM[20:23], user=bob)
    server.append("INBOX", *SPAM[23:], flags=r"\Seen $Junk", user=bob)
    for folder, flags in (("INBOX", ""), ("Trash", r"\Seen"), ("Sent", r"\Seen"), ("Junk", "$NotJunk")):
        server.append(folder, next(others), flags=flags, user=ann)
    server.append("INBOX", OUR_VERDICT + next(others), flags=r"\Seen", user=ann)
    server.append("Junk", OUR_VERDICT + next(others), user=ann)


def assert_learns_just_that(site, *arguments):
    shown = site.run("train", *arguments).stdout
    assert "Learned 25 ham and 25 spam." in shown
    rows = [line.split() for line in shown.splitlines()[1:3]]
    assert rows == [[*"49 23 20 0 0 2 4".split(), USERS[0]], [*"7 2 5 0 0 0 0".split(), USERS[1]]]
    assert "50 already in the store.\n" in site.train(HAM, SPAM, "--dry-run").stdout


def compression(kind):
    return by_version(
        f"mail_plugins = zlib\nplugin {{\n zlib_save = {kind}\n}}\n",
        f"mail_plugins = mail_compress\nmail_compress_write_method = {kind}\n",
    )


@pytest.mark.parametrize(
    ("location", "more"),
    [
        ("mdbox:~/mdbox", ""),
        ("sdbox:~/sdbox", compression("zstd")),
        ("maildir:~/Maildir", "mail_save_crlf = yes\n"),
    ],
    ids=["mdbox", "compressed sdbox", "Maildir with CRLF"],
)
def test_dovecot_reads_every_users_mail(site, storing, location, more):
    server = storing(location, more)
    fill(server)
    assert_learns_just_that(site, "--dovecot")
    assert "Learned 0 ham and 0 spam.\n" in site.run("train", "--dovecot", "--if-new").stdout
    with server.imap(USERS[0]) as session:
        session.select("INBOX")
        assert session.search(None, "UNSEEN")[1] == [b"21"]
        session.select("Junk")
        session.store("22", "+FLAGS", r"\Seen")
    server.move("Junk", "INBOX", USERS[0])
    assert "Learned 1 ham and 0 spam.\n" in site.run("train", "--dovecot", "--if-new").stdout


def test_encrypted_mail_takes_dovecot(site, storing):
    key, public = site.dir / "key.pem", site.dir / "public.pem"
    subprocess.run(
        ["openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "group:P-256", "-out", key], check=True
    )
    subprocess.run(["openssl", "pkey", "-in", key, "-pubout", "-out", public], check=True)
    keys = by_version(
        f"plugin {{\n mail_crypt_global_private_key = <{key}\n mail_crypt_global_public_key = <{public}\n"
        " mail_crypt_save_version = 2\n}\n",
        f"crypt_global_public_key_file = {public}\n"
        f"crypt_global_private_key main {{\n crypt_private_key_file = {key}\n}}\n",
    )
    server = storing("maildir:~/Maildir", "mail_plugins = mail_crypt\n" + keys)
    fill(server)
    done = site.run("train", "--dry-run", "--mail-root", server.mail_root, status=os.EX_NOINPUT)
    assert "Dovecot has encrypted it; use `nbmilter train --dovecot`" in done.stderr
    assert_learns_just_that(site, "--dovecot")


@pytest.mark.parametrize(
    ("location", "more"),
    [
        ("maildir:~/Maildir:INBOX=~/Maildir/.INBOX", compression("lz4")),
        ("maildir:~/Maildir", compression("zstd")),
        ("maildir:~/mail:LAYOUT=fs:INBOX=~/mail/INBOX:DIRNAME=Maildir", compression("bz2")),
        ("maildir:~/mail:LAYOUT=fs:DIRNAME=Mails", ""),
    ],
    ids=["INBOX lz4", "usual zstd", "both bz2", "nested DIRNAME"],
)
def test_mail_root_knows_dovecots_layouts(site, storing, location, more):
    server = storing(location, more)
    fill(server)
    assert_learns_just_that(site, "--mail-root", server.mail_root)


def test_what_takes_dovecot_and_what_dovecot_takes_is_named(site, storing):
    server = storing("mdbox:~/mdbox")
    server.append("Junk", *SPAM[:1], user=USERS[0])
    server.append("INBOX", *HAM[:1], user=USERS[0])
    for option in ("--mail-root", "--spam"):
        done = site.run("train", "--dry-run", option, server.mail_root, status=os.EX_NOINPUT)
        assert "mdbox or sdbox; use `nbmilter train --dovecot`" in done.stderr
    Path("/etc/dovecot/users").write_text("")
    assert "does not list" in site.run("train", "--dovecot", status=os.EX_UNAVAILABLE).stderr
    done = site.run("train", "--dovecot", env={**os.environ, "PATH": "/nonexistent"}, status=os.EX_NOINPUT)
    assert "cannot run doveadm" in done.stderr


def test_doveadms_output_is_read_or_refused_with_the_cause(trained, storing):
    server = storing("mdbox:~/mdbox")
    messages = [message.rstrip() for message in made_up.spam(2, seed=1)] + made_up.spam(8, seed=2)
    server.append("INBOX", *messages, user=USERS[0])
    files = made_up.write_folder(trained.dir / "files", messages)

    def fetch(fields, users=("-u", USERS[0]), form=()):
        return subprocess.check_output(["doveadm", *form, "fetch", *users, fields, "mailbox", "INBOX"])

    for output in (fetch("text"), fetch("uid flags date.saved text"), fetch("text", ["-A"])):
        assert "Recorded 10 messages" in trained.run("learn", "--spam", stdin=output).stdout
        assert trained.status()["spam"] == 260
    assert "10 already in the store" in trained.run("train", "--dry-run", "--spam", files).stdout
    for output in (
        *map(fetch, ("hdr", "body", "hdr body", "uid hdr", "text.utf8")),
        *(
            fetch(fields, form=["-f", form])
            for form in ("json", "flow", "tab")
            for fields in ("text", "uid text")
        ),
    ):
        for command in (["classify"], ["learn", "--spam"]):
            assert (
                "use `doveadm fetch text`" in trained.run(*command, stdin=output, status=os.EX_NOINPUT).stderr
            )


def test_the_manuals_way_through_mbsync(site, storing):
    server = storing("mdbox:~/mdbox")
    fill(server)
    manual = (CHECKOUT / "docs/mailboxes.md").read_text()
    config = textwrap.dedent(re.search(r"(?s)    IMAPStore.*?SyncState \*\n", manual)[0])
    config = config.replace("imap.example.org", f"127.0.0.1\nPort {server.port}")
    config = config.replace("IMAPS\n", "None\nAuthMechs LOGIN\n").replace("ann@example.org", USERS[0])
    (site.dir / "ann.mbsyncrc").write_text(config)
    (site.dir / "ann.password").write_text("password\n")
    (site.dir / "copies" / USERS[0]).mkdir(parents=True)
    subprocess.run(["mbsync", "-c", "ann.mbsyncrc", "-a"], cwd=site.dir, check=True)
    # One more spam, since $NotJunk is lost.
    assert "Learned 23 ham and 21 spam." in site.run("train", "--mail-root", site.dir / "copies").stdout
    assert "43 already in the store" in site.train(HAM[:23], SPAM[:20], "--dry-run").stdout
