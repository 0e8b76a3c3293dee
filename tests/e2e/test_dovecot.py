"""The whole loop, with the shipped Dovecot files at their real paths."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from demo import made_up
from harness.dovecot import VERSION, by_version
from harness.process import as_user, owned_folder
from harness.site import CHECKOUT
from harness.waiting import wait_for

SHIPPED = Path("/usr/share/nbmilter/dovecot")
SNIPPET = SHIPPED / VERSION / "95-nbmilter.conf"
CAMPAIGN = "timeshare villa cruise resort lagoon getaway cabin voyage sunset marina"

# Dovecot's vsz_limit, which `learn` inherits, has no room for a sanitizer's shadow memory.
within_dovecots_memory_limit = pytest.mark.unsanitized

TAGGED = b"X-Spam-Flag: YES\nX-Spam-Status: Yes, score=7.214 probability=0.9993 model=3fa2c1d0\n"
RULES_OF_0_1_0 = f"""plugin {{
  sieve_global_extensions = +vnd.dovecot.pipe
  imapsieve_mailbox1_name = Junk
  imapsieve_mailbox1_causes = COPY APPEND
  imapsieve_mailbox1_before = file:{SHIPPED}/report-spam.sieve;bindir=~/nbmilter-sieve
  imapsieve_mailbox2_name = *
  imapsieve_mailbox2_from = Junk
  imapsieve_mailbox2_causes = COPY
  imapsieve_mailbox2_before = file:{SHIPPED}/report-ham.sieve;bindir=~/nbmilter-sieve
}}
"""


def section(name, *lines):
    return "\n".join([name + " {", *lines, "}\n"])


@pytest.fixture
def start_imap(trained, dovecot):
    """Starts a Dovecot that reports to `trained`, which is laid out as the package does it."""
    shutil.copytree(CHECKOUT / "config/dovecot", SHIPPED, dirs_exist_ok=True)
    subprocess.run(["chown", "-R", "nbmilter:", trained.state], check=True)
    owned_folder(trained.state / "reports", "nbmilter", 0o770, "nbmilter-report")
    ours, dovecots = Path("/etc/nbmilter/nbmilter.yaml"), Path("/etc/dovecot/dovecot.conf")
    for link in (ours, dovecots):
        link.parent.mkdir(exist_ok=True)
    ours.symlink_to(trained.config)
    servers = []

    def start(more="", before=""):
        servers.append(dovecot(before + SNIPPET.read_text() + more))
        dovecots.unlink(missing_ok=True)
        dovecots.symlink_to(servers[-1].config)
        return servers[-1]

    yield start
    ours.unlink()
    dovecots.unlink(missing_ok=True)
    for server in servers:
        assert not re.search("Error|Panic|Warning: sieve", server.log)


@pytest.fixture
def imap(start_imap):
    return start_imap()


@pytest.fixture
def runs(start_imap, trained):
    """Keeps Dovecot from nbmilter. A call returns the label of each run that it has tried since the last."""
    notes = owned_folder(trained.dir / "runs", "vmail") / "labels"
    (SHIPPED / "nbmilter-report").write_text(f'#!/bin/sh\n/bin/cat >/dev/null\necho "${{1#--}}" >>{notes}\n')

    def take():
        labels = notes.read_text().split() if notes.exists() else []
        notes.unlink(missing_ok=True)
        return labels

    return take


def counts(site):
    status = site.status()
    return status["ham"] - 250, status["spam"] - 250


@within_dovecots_memory_limit
def test_moving_mail_to_junk_gets_the_next_of_its_kind_filed(trained, imap, postfix):
    trained.configure(socket_mode="0666").serve()
    mta = postfix(trained.address, lmtp=imap.lmtp)
    *reported, unseen = made_up.ham(21, topic=CAMPAIGN)
    # It looks like the site's ham, so the model would not take one user's word for it.
    for user, share in (("user@example.test", reported[:10]), ("ann@example.test", reported[10:])):
        for mail in share:
            assert mta.send(mail, recipients=[user])[0] == 250
        imap.stored(10, user)
        imap.move("INBOX", "Junk", user, messages="1:*")
    assert counts(trained) == (0, 20)

    trained.run("train", "--if-new", user="nbmilter")
    assert mta.send(unseen)[0] == 250
    assert sum(b"X-Spam-Flag: YES" in mail for mail in imap.stored(11, folder="Junk")) == 1
    assert "Forgot 10" in trained.run("forget", "--user", "user@example.test").stdout


@within_dovecots_memory_limit
@pytest.mark.parametrize(
    ("make", "usual", "wanted"), [(made_up.ham, "INBOX", "Junk"), (made_up.spam, "Junk", "INBOX")]
)
def test_two_users_get_opposite_verdicts_on_a_newsletter(trained, imap, postfix, make, usual, wanted):
    ann, bob = "ann@example.test", "bob@example.test"
    first, second = (re.sub(rb"^From: .*", b"From: news@weekly.example", mail) for mail in make(2, seed=1))
    trained.configure(socket_mode="0666").serve()
    mta = postfix(trained.address, lmtp=imap.lmtp)
    assert mta.send(first, recipients=[ann, bob])[0] == 250
    for user in (ann, bob):
        imap.stored(1, user, usual)

    def daemon_has_the_report():
        outcome = trained.send(first, client="127.0.0.1", recipients=[ann])
        return ("X-Spam-Flag" in outcome.headers) == (wanted == "Junk")

    imap.move(usual, wanted, ann)
    wait_for(daemon_has_the_report, "the report to reach the daemon")
    for user in (ann, bob):
        assert mta.send(second, recipients=[user])[0] == 250
    assert len(imap.stored(2, ann, wanted)) == len(imap.stored(2, bob, usual)) == 2
    assert imap.stored(0, ann, usual) == imap.stored(0, bob, wanted) == []


@within_dovecots_memory_limit
def test_the_snippet_adds_to_debians_own_settings_and_to_a_users_script(trained, start_imap, postfix):
    # All but the accounts and the certificate. Mail goes into mbox files, with the inbox in /var/mail.
    stock = "!include /usr/share/dovecot/conf.d/{10-mail,10-master,15-*,20-*,90-*}.conf\n"
    keep_the_domain = by_version("", section("protocol lmtp", "auth_username_format = %{user}"))
    no_junk_yet = section("namespace inbox", section("mailbox Junk", "auto = no"))
    imap = start_imap(keep_the_domain + no_junk_yet, before=stock)
    home = owned_folder(imap.mail_root / "user@example.test", "vmail")
    owned_folder(Path("/var/mail"), "vmail")
    (home / ".dovecot.sieve").write_text('require ["fileinto", "mailbox"]; fileinto :create "Mine";')
    mta = postfix(lmtp=imap.lmtp)
    assert (mta.send(TAGGED + made_up.spam(1, seed=1)[0])[0], mta.send(made_up.message())[0]) == (250, 250)
    mta.wait_for_log("status=sent", 2)
    with imap.imap() as client:
        assert b"Junk" in b" ".join(filter(None, client.lsub()[1]))
    imap.move("Junk", "INBOX")
    assert counts(trained) == (1, 0)
    imap.move("Mine", "Junk")
    assert counts(trained) == (1, 1)
    assert [grade for grade, *_ in findings(trained)] == ["ok", "ok"]


@within_dovecots_memory_limit
def test_a_move_out_of_junk_is_ham_unless_it_is_to_trash(trained, imap):
    imap.append("Junk", *made_up.spam(5, seed=1))
    for trash in ("Trash", "Deleted Items", "Корзина", "Spam"):
        imap.move("Junk", trash)
    assert counts(trained) == (0, 5)
    imap.move("Junk", "INBOX")
    assert counts(trained) == (1, 4)


@within_dovecots_memory_limit
def test_every_kind_of_report_reaches_the_store(trained, imap):
    moved, flagged, appended, tagged = made_up.ham(4, seed=1)
    steps = [
        (lambda: imap.append("INBOX", flagged, moved), (0, 0)),
        (lambda: imap.move("INBOX", "Junk E-mail"), (0, 1)),
        (lambda: imap.flag("Junk E-mail", "+FLAGS ($NotJunk)"), (1, 0)),
        (lambda: imap.flag("INBOX", "+FLAGS ($Junk)"), (1, 1)),
        (lambda: imap.flag("INBOX", "FLAGS ($NotJunk)"), (2, 0)),
        (lambda: imap.append("Spam", appended), (2, 1)),
        (lambda: imap.append("INBOX", appended), (3, 0)),
        (lambda: imap.append("INBOX", TAGGED + tagged), (4, 0)),
    ]
    for step, expected in steps:
        step()
        assert counts(trained) == expected
    assert "Forgot 4" in trained.run("forget", "--user", "user@example.test").stdout


def test_sieve_knows_every_name_of_junk_that_nbmilter_does(imap, runs):
    source = (CHECKOUT / "core/mailbox/folder_roles.cpp").read_text()
    names = "".join(re.findall('"(.*)"', source.partition("kJunkNames =")[2].partition(";")[0])).split("|")
    assert len(names) > 40
    imap.append("INBOX", made_up.message())
    for folder in {*names, *map(str.title, names), *map(str.upper, names), "INBOX.Spam", "Junk.Old"}:
        imap.move("INBOX", folder)
        imap.move(folder, "INBOX")
        assert runs() == ["spam", "ham"], folder


def test_ordinary_use_starts_no_process_and_keeps_flags(imap, runs):
    mail = made_up.ham(4, seed=1)
    tagged_elsewhere = b"X-Spam-Flag: YES\nX-Spam-Status: Yes, score=9.1 required=5.0\n" + mail[0]
    imap.append("INBOX", tagged_elsewhere, mail[1], mail[1], mail[2], flags="$NotJunk")
    imap.append("INBOX", TAGGED + mail[3], flags="$Junk")
    for folder in ("Sent", "Drafts", "Archive"):
        imap.append(folder, TAGGED + mail[3])
    for source, target in (("Sent", "Projects"), ("Projects", "spamassassin"), ("spamassassin", "Trash")):
        imap.move(source, target)
    imap.flag("Trash", r"+FLAGS (\Flagged Work NoJunk)")
    assert imap.flag("Trash", r"+FLAGS (\Seen)") == {r"\Flagged", r"\Seen", "Work", "NoJunk"}
    assert runs() == []


@pytest.mark.parametrize(
    ("folder", "stamp", "changes"),
    [
        ("INBOX", b"", {"+FLAGS ($Junk)": ["spam"], r"+FLAGS (\Seen)": [], "-FLAGS ($Junk)": ["ham"]}),
        ("INBOX", b"", {r"+FLAGS (\Seen Junk)": ["spam"], "+FLAGS (NonJunk)": ["ham"]}),
        ("INBOX", b"", {"+FLAGS ($NotJunk)": [], "FLAGS ($junk)": ["spam"], r"FLAGS (\Seen)": []}),
        ("INBOX", b"", {"+FLAGS ($Junk $NotJunk)": []}),
        ("INBOX", TAGGED, {"+FLAGS ($NotJunk)": ["ham"]}),
        ("Spam", TAGGED, {"+FLAGS ($Junk)": [], "FLAGS ($NotJunk)": ["ham"], "FLAGS ($Junk)": ["spam"]}),
    ],
    ids=["undone", "thunderbird", "set by itself", "both", "tagged", "in junk"],
)
def test_a_keyword_is_a_report_where_it_contradicts(imap, runs, folder, stamp, changes):
    imap.append(folder, stamp + made_up.message())
    runs()
    for change, labels in changes.items():
        imap.flag(folder, change)
        assert runs() == labels, change


def findings(site):
    """The grade, the text and the fix of each thing that doctor says of Dovecot."""
    report = site.run("doctor", status=None).stdout
    return re.findall(r"(?m)^(\w+) +dovecot: (.*)(?:\n +fix: (.*))?", report)


def test_doctors_lines_make_dovecot_follow_custom_names(trained, start_imap, postfix, runs):
    trained.configure(flag_header="X-Nb-Flag", status_header="X-Nb", junk_folders=["Müll (alt)", "A/B"])
    trained.configure(socket_mode="0666").serve()
    start_imap()
    fixes = [
        re.search(r"`(.*)` into the (\w+) ", fix) for grade, _, fix in findings(trained) if grade == "FAULT"
    ]
    assert len(fixes) == 3
    imap = start_imap("".join(section(fix[2], fix[1]) for fix in fixes))
    assert [grade for grade, *_ in findings(trained)] == ["ok", "ok"]

    mta = postfix(trained.address, lmtp=imap.lmtp)
    forged = TAGGED + b"X-Nb-Flag: YES\n" + made_up.ham(1, seed=1)[0]
    excused = b"X-Spam-Status: Yes, score=9 action=quarantine\n" + made_up.spam(1, seed=1)[0]
    assert (mta.send(forged)[0], mta.send(excused)[0]) == (250, 250)
    (ham,), (spam,) = imap.stored(1), imap.stored(1, folder="Junk")
    assert b"X-Nb: No" in ham and b"X-Nb: Yes" in spam

    imap.append("INBOX", spam, ham)
    assert runs() == ["ham"]
    for folder in ("Müll (alt)", "A.B"):
        imap.move("INBOX", folder)
        imap.move(folder, "INBOX")
        assert runs() == ["spam", "ham"]


# Dovecot 2.4 cannot read these rules, and the package exchanges them.
if VERSION == "2.3":

    @within_dovecots_memory_limit
    def test_the_rules_of_0_1_0_go_on_working_until_they_are_replaced(trained, start_imap, postfix):
        imap = start_imap(RULES_OF_0_1_0)
        trained.configure(socket_mode="0666").serve()
        mta = postfix(trained.address, lmtp=imap.lmtp)
        assert mta.send(made_up.spam(1, seed=1)[0])[0] == 250
        imap.stored(1, folder="Junk")
        imap.move("Junk", "INBOX")
        assert counts(trained) == (1, 0)
        imap.move("INBOX", "Junk")
        assert counts(trained) == (0, 1)
        grade, text, _ = findings(trained)[0]
        assert grade == "warning" and "0.1.0" in text

        # The user keeps the rule that was compiled under the old settings.
        upgraded = start_imap(section("plugin", "sieve_env_nbmilter_flag_header = X-Nb-Flag"))
        subprocess.run(["cp", "-a", imap.mail_root / "user@example.test", upgraded.mail_root], check=True)
        assert postfix(lmtp=upgraded.lmtp).send(b"X-Nb-Flag: YES\n" + made_up.message())[0] == 250
        upgraded.stored(2, folder="Junk")


@within_dovecots_memory_limit
def test_doctor_says_when_the_last_report_came(trained, imap):
    assert findings(trained)[-1][:2] == ("ok", "the store has no report from a user yet")
    imap.append("Junk", made_up.message())
    assert findings(trained)[-1][:2] == ("warning", "reports wait for the daemon to take them to the store")
    assert counts(trained) == (0, 1)
    assert re.fullmatch(r"the last report from a user came at 20\S+, .* ago", findings(trained)[-1][1])


def test_doctor_names_the_snippet_for_this_version(trained, start_imap):
    config = start_imap().config
    in_force = Path("/etc/dovecot/conf.d", SNIPPET.name)
    in_force.parent.mkdir(exist_ok=True)
    config.write_text(config.read_text().replace(SNIPPET.read_text(), f"!include_try {in_force}\n"))
    assert findings(trained)[0][0] == "warning" and f"cp {SNIPPET} " in findings(trained)[0][2]
    shutil.copy(SHIPPED / by_version("2.4", "2.3") / SNIPPET.name, in_force)
    assert subprocess.run(["doveconf", "-n"], capture_output=True).returncode != 0
    ((grade, text, fix),) = findings(trained)
    assert grade == "FAULT" and "another version" in text
    subprocess.run(re.search("cp [^&]*", fix)[0], shell=True, check=True)
    assert [grade for grade, *_ in findings(trained)] == ["ok", "ok"]
    in_force.unlink()


def without(word):
    """The change to the snippet that takes a word out of its list."""
    return by_version((word, "other"), (f"{word} = yes", f"{word} = no"))


def test_doctor_finds_each_break_on_the_way_to_the_store(trained, start_imap):
    assert findings(trained) == []
    config = start_imap().config
    sound = config.read_text()
    for change, finding in [
        (without("imap_sieve"), "FAULT .* mail_plugins lacks imap_sieve"),
        (without("sieve_extprograms"), "FAULT .* lacks sieve_extprograms"),
        (without("vnd.dovecot.environment"), "FAULT .* lacks vnd.dovecot.environment"),
        (without("nbmilter-report"), "FAULT .* mail_access_groups lacks"),
        ((f"bin_dir = {SHIPPED}", "bin_dir = /usr/lib"), "FAULT .* cannot run /usr/lib/nbmilter-report"),
        (by_version(("imapsieve_mailbox1", "imapsieve_mailbox2"), ("cause = copy", "#")), "warning no rule"),
        (("file-spam.sieve", "mine.sieve"), "warning .* files spam"),
        (("protocol lda {", "protocol lda"), "FAULT doveconf cannot read"),
    ]:
        config.write_text(sound.replace(*change))
        assert re.match(finding, " ".join(findings(trained)[0]))
    config.write_text(sound)

    for path, mode in ((trained.state / "reports", 0o700), (trained.state, 0o700), (trained.config, 0o600)):
        path.chmod(mode)
        grade, text, fix = findings(trained)[0]
        assert grade == "FAULT" and text.startswith("reports are lost")
        subprocess.run(fix, shell=True, check=True)
        assert [grade for grade, *_ in findings(trained)] == ["ok", "ok"]


def test_dovecots_user_cannot_read_the_store(trained, imap):
    reporter = ["setpriv", "--reuid=vmail", "--regid=vmail", "--groups=nbmilter-report"]
    for name in ("store.db", "model"):
        assert subprocess.run([*reporter, "test", "-r", trained.state / name]).returncode == 1
    export = subprocess.run([*reporter, *trained.command("export", imap.mail_root / "out")])
    assert export.returncode == os.EX_NOPERM
    outsider = as_user("postfix", trained.command("learn", "--spam"))
    assert subprocess.run(outsider, input=made_up.message()).returncode == os.EX_NOPERM
