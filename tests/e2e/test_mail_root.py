"""`train --mail-root`."""

import os
import subprocess

import pytest
from demo import made_up

OUR_VERDICT = b"X-Spam-Status: Yes, score=7.214 probability=0.9993 model=3fa2c1d0\n"
OTHER_VERDICT = b"X-Spam-Flag: YES\nX-Spam-Status: Yes, score=9.1 required=5.0\n"


@pytest.fixture
def root(site):
    """Holds 25 ham and 24 spam that should be learned, and more that should not."""
    ham, spam = iter(made_up.ham(60)), iter(made_up.spam(40))

    def fill(path, mail, count, flags="S", header=b""):
        messages = [header + next(mail) for _ in range(count)]
        made_up.write_maildir(site.dir / "vmail" / path, messages, flags)

    ann, bob = "example.test/ann/Maildir", "bob"
    fill(ann, ham, 20)
    fill(f"{ann}/.Archives.2026", ham, 3, "RS")
    fill(f"{bob}/INBOX", ham, 2)
    fill(f"{ann}/.Junk", spam, 15, "")
    fill(f"{ann}/.Junk", spam, 2, "S", OUR_VERDICT)
    fill(f"{ann}/.Junk", spam, 3, "", OTHER_VERDICT)
    fill(f"{ann}/.Courrier ind&AOk-sirable", spam, 2)
    fill(f"{bob}/Spam", spam, 2)

    fill(f"{ann}/.Junk", spam, 4, "", OUR_VERDICT)
    fill(f"{ann}/.Junk", ham, 1, "ST")
    fill(ann, ham, 2, "")
    for folder in ("Trash", "Sent", "Drafts", "Trash.Junk", "Unwanted"):
        fill(f"{ann}/.{folder}", ham, 1)
    elsewhere = made_up.write_maildir(site.dir / "elsewhere", [next(ham)])
    (site.dir / "vmail" / bob / "Junk").symlink_to(elsewhere)
    (site.dir / "vmail" / ann / "cur/link:2,S").symlink_to(next((elsewhere / "cur").iterdir()))
    (site.dir / "vmail").chmod(0o700)
    return site.dir / "vmail"


def files(root):
    return {(path, path.lstat().st_mtime_ns, path.lstat().st_mode) for path in root.rglob("*")}


def test_learns_what_users_have_sorted_and_changes_nothing(site, root):
    before = files(root)
    shown = site.run("train", "--mail-root", root, "--dry-run").stdout
    assert "Would learn 25 ham and 24 spam" in shown
    assert "ann@example.test  Courrier indésirable" in shown
    assert site.status()["ham"] == 0
    assert "Learned 25 ham and 24 spam." in site.run("train", "--mail-root", root).stdout
    assert files(root) == before
    assert "Forgot 4" in site.run("forget", "--user", "bob").stdout


def test_a_second_run_reads_only_what_is_new(site, root):
    site.run("train", "--mail-root", root)
    inbox = root / "example.test/ann/Maildir"
    for path in list((inbox / "cur").glob("*up:2,S")):
        path.write_bytes(made_up.message(f"would be new, if it were read: {path.name}"))
        path.rename(path.with_name(path.name.replace(":2,S", ":2,FS")))
    assert "Learned 0 ham and 0 spam." in site.run("train", "--mail-root", root).stdout

    for path in list((inbox / ".Junk/cur").glob("*:2,")):
        path.rename(f"{path}S")
    site.configure(junk_folders=["unwanted"])
    assert "Learned 0 ham and 5 spam" in site.run("train", "--mail-root", root).stdout


def test_names_a_root_that_gives_nothing(site, root):
    assert "no Maildir" in site.run("train", "--mail-root", site.state, status=os.EX_NOINPUT).stderr
    assert str(root) in site.run("train", "--mail-root", root, user="nbmilter", status=os.EX_NOPERM).stderr


def test_the_timers_capability_is_enough_to_read_the_mailboxes(site, root):
    site.run("status")
    timer = ["setpriv", "--reuid=nbmilter", "--regid=nbmilter", "--clear-groups"]
    timer += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    subprocess.run([*timer, *site.command("train", "--if-new", "--mail-root", root)], check=True)
    assert site.status()["ham"] == 25
