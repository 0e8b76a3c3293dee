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
    rows = {" ".join(words[7:]): " ".join(words[:7]) for words in map(str.split, shown.splitlines())}
    assert rows["ann@example.test"] == "57 23 22 0 0 4 8"
    assert rows["Junk (junk)"] == "25 0 20 0 0 4 1"
    assert rows["Courrier indésirable (junk)"] == "2 0 2 0 0 0 0"
    assert rows["Sent (sent)"] == "1 0 0 0 0 0 1"
    assert site.status()["ham"] == 0
    assert "Learned 25 ham and 24 spam." in site.run("train", "--mail-root", root).stdout
    assert files(root) == before
    assert "Forgot 4" in site.run("forget", "--user", "bob").stdout


def test_the_timer_reads_only_what_is_new(site, root):
    site.run("train", "--mail-root", root)
    inbox = root / "example.test/ann/Maildir"
    for path in list((inbox / "cur").glob("*up:2,S")):
        path.write_bytes(made_up.message(f"would be new, if it were read: {path.name}"))
        path.rename(path.with_name(path.name.replace(":2,S", ":2,FS")))
    assert "Learned 0 ham and 0 spam." in site.run("train", "--if-new", "--mail-root", root).stdout

    for path in list((inbox / ".Junk/cur").glob("*:2,")):
        path.rename(f"{path}S")
    site.configure(junk_folders=["unwanted"])
    assert "Learned 0 ham and 5 spam" in site.run("train", "--if-new", "--mail-root", root).stdout


def test_only_a_run_by_hand_brings_back_what_retention_removed(site):
    root = site.dir / "vmail"
    made_up.write_maildir(root / "ann", made_up.ham(600))
    made_up.write_maildir(root / "ann/.Junk", made_up.spam(600))
    site.configure(retain_messages=1000)
    site.run("train", "--if-new", "--mail-root", root)
    assert site.status()["ham"] + site.status()["spam"] == 1000
    assert "Learned 0 ham and 0 spam.\n" in site.run("train", "--if-new", "--mail-root", root).stdout
    site.configure(retain_messages=None)
    assert "; 1000 already in the store" in site.run("train", "--mail-root", root).stdout
    assert (site.status()["ham"], site.status()["spam"]) == (600, 600)


def test_inbox_mail_that_we_called_spam_is_ham_only_if_someone_says_so(trained):
    inbox = trained.dir / "vmail/ann"
    tagged = [OUR_VERDICT + message for message in made_up.ham(4, seed=1)]

    def learned():
        shown = trained.run("train", "--if-new", "--mail-root", inbox.parent).stdout
        return shown.partition("Learned ")[2].partition(".")[0]

    made_up.write_maildir(inbox / ".Junk", tagged[:1], "")
    made_up.write_maildir(inbox, [b"Subject: takes the first file name\n"], "")
    made_up.write_maildir(inbox, tagged[1:3])
    assert learned() == "0 ham and 0 spam"
    (inbox / ".Junk/cur/000000.made-up:2,").rename(inbox / "new/000000.made-up:2,S")
    assert learned() == "1 ham and 0 spam"
    (inbox / "dovecot-keywords").write_text("0 Work\n1 $NotJunk\n")
    (inbox / "cur/000001.made-up:2,S").rename(inbox / "cur/000001.made-up:2,Sb")
    assert learned() == "1 ham and 0 spam"
    made_up.write_maildir(inbox / ".Archive", tagged[3:])
    assert learned() == "1 ham and 0 spam"


def test_copies_are_not_called_known(site):
    root, ham = site.dir / "vmail", made_up.ham(3)
    made_up.write_maildir(root / "ann", ham)
    made_up.write_maildir(root / "bob", ham[:2])
    made_up.write_maildir(root / "bob/.Junk", ham[2:])
    lines = site.run("train", "--dry-run", "--mail-root", root).stdout.splitlines()
    assert lines[3].split() == ["3", "0", "0", "0", "3", "0", "0", "bob"]
    assert lines[-1] == "Would learn 3 ham and 0 spam; 3 more are copies of these, 1 with the other label."


@pytest.mark.parametrize(
    ("folders", "learned"),
    [
        (["ann/Maildir/.Junk", "ann/Maildir/.Sent", "ann/Maildir/.Work", "inboxes/ann"], "1 ham and 1 spam"),
        (["ann/mail/Junk", "ann/mail/Trash", "ann/mail/Work"], "0 ham and 1 spam"),
        (["ann/Inbox", "ann/[Gmail]/Spam", "ann/[Gmail]/Sent Mail", "ann/Work"], "1 ham and 1 spam"),
        (["a.test/ann", "a.test/archive", "a.test/inbox/Maildir", "a.test/spam/Maildir"], "3 ham and 0 spam"),
        (["ann/Maildir/D", "ann/Maildir/.Junk/D", "ann/Maildir/.Work/D"], "1 ham and 1 spam"),
        (["a.test/.gone", "a.test/ann", "a.test/bob/Maildir", "a.test/bob/.Trash"], "3 ham and 0 spam"),
        (["ann/.maildir", "ann/.maildir/.Junk"], "1 ham and 1 spam"),
    ],
    ids=[
        "inbox elsewhere",
        "nested with no inbox",
        "mbsync",
        "users named like folders",
        "DIRNAME",
        "strays",
        "hidden",
    ],
)
def test_tells_users_from_folders(site, folders, learned):
    for folder, message in zip(folders, made_up.ham(len(folders)), strict=True):
        made_up.write_maildir(site.dir / "vmail" / folder, [message])
    assert (
        f"Would learn {learned}." in site.run("train", "--dry-run", "--mail-root", site.dir / "vmail").stdout
    )


def test_names_a_root_that_gives_nothing(site, root):
    site.train(20, 20)
    unread = made_up.write_maildir(site.dir / "unread/ann", made_up.ham(2, seed=1), "").parent
    assert "no mailbox has mail" in site.run("train", "--mail-root", unread, status=os.EX_DATAERR).stderr
    site.run("train", "--if-new", "--mail-root", unread)
    assert "no Maildir" in site.run("train", "--mail-root", site.state, status=os.EX_NOINPUT).stderr
    assert str(root) in site.run("train", "--mail-root", root, user="nbmilter", status=os.EX_NOPERM).stderr


def test_the_timers_capability_is_enough_to_read_the_mailboxes(site, root):
    site.run("status")
    timer = ["setpriv", "--reuid=nbmilter", "--regid=nbmilter", "--clear-groups"]
    timer += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    subprocess.run([*timer, *site.command("train", "--if-new", "--mail-root", root)], check=True)
    assert site.status()["ham"] == 25
