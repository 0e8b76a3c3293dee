"""Mail as other programs leave it: wrapped, compressed, exported, printed, or in a form that is not read."""

import io
import os
import subprocess
import tarfile
import zipfile

import pytest
from demo import made_up

COMMANDS = (
    ["classify"],
    ["explain"],
    ["learn", "--spam"],
    ["forget"],
    ["train", "--spam"],
    ["train", "--ham"],
)


def scores(site, *arguments, **options):
    return [row["score"] for row in site.json("classify", *arguments, **options)]


def assert_refused_by_all(site, content, cause, status=os.EX_NOINPUT):
    file = site.dir / "input"
    file.write_bytes(content)
    for command in COMMANDS:
        for path in (file, "-"):
            assert cause in site.run(*command, path, stdin=content, status=status).stderr


def wrapped(message, kind):
    return (
        b'From: a@example.org\nX-Spam-Flag: YES\nContent-Type: multipart/mixed; boundary="=_w"\n\n'
        b"--=_w\nContent-Type: text/plain\n\nThe report.\n\n--=_w\nContent-Type: %s; x-spam-type=original\n"
        b"Content-Disposition: attachment\n\n%s\n--=_w--\n" % (kind, message)
    )


@pytest.mark.parametrize("kind", [b"message/rfc822", b"text/plain"])
def test_spamassassins_report_is_unwrapped_for_learning_only(new_site, kind):
    plain, site = new_site(), new_site()
    spam = [wrapped(message, kind) for message in made_up.spam(40)]
    plain.train(40, 40)
    site.train(40, spam)
    assert site.status()["model"] == plain.status()["model"]

    def evaluation(where):
        mail = where.dir / "mail-0"
        return site.run("evaluate", "--ham", mail / "ham", "--spam", mail / "spam").stdout.replace(
            str(mail), ""
        )

    assert evaluation(site) == evaluation(plain)
    assert "The report." in site.json("explain", stdin=spam[0])[0]["text"]
    site.serve()
    assert site.send(spam[0]).status["score"] == f"{site.classify(spam[0])['score']:.3f}"
    site.run("learn", "--spam", stdin=spam[0])
    assert site.status()["spam"] == 40
    assert "Forgot 1 message" in site.run("forget", stdin=spam[1]).stdout


@pytest.mark.parametrize("program", ["gzip", "zstd", "lz4", "bzip2", "xz"])
def test_compressed_mail_reads_like_plain_mail(trained, program):
    def packed(content):
        return subprocess.run([program, "-c"], input=content, capture_output=True, check=True).stdout

    messages = made_up.spam(1200, seed=1)
    mbox = made_up.write_mbox(trained.dir / "mbox", messages)
    expected, content = scores(trained, mbox), mbox.read_bytes()
    file = trained.dir / "packed"
    file.write_bytes(packed(content[:70000]) + packed(content[70000:]))
    assert scores(trained, file) == scores(trained, stdin=file.read_bytes()) == expected

    made_up.write_maildir(trained.dir / "vmail/ann/.Junk", map(packed, messages[:3]))
    assert "0 ham and 3 spam." in trained.run("train", "--mail-root", trained.dir / "vmail").stdout
    assert "3 already in the store" in trained.train(0, messages[:3], "--dry-run").stdout

    for whole in (packed(messages[0]), packed(content)):
        file.write_bytes(whole[:-20])
        done = trained.run("classify", file, status=os.EX_NOINPUT)
        assert "truncated" in done.stderr
        assert done.stdout.count("\n") < len(messages)
    file.write_bytes(packed(b""))
    assert "not mail" in trained.run("classify", file, status=os.EX_DATAERR).stderr


def test_plain_mail_does_not_load_libarchive(trained):
    def loads_it(content):
        environment = {**os.environ, "LD_DEBUG": "files"}
        return "libarchive" in trained.run("classify", stdin=content, env=environment).stderr

    assert not loads_it(made_up.message())
    assert loads_it(subprocess.check_output(["xz"], input=made_up.message()))


def test_forms_that_are_not_read_are_named(trained):
    message = made_up.message()
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("1.eml", message)
    with tarfile.open(fileobj=(tarred := io.BytesIO()), mode="w:xz") as archive:
        archive.add(made_up.write_folder(trained.dir / "mail", [message]))
    for content, cause in (
        (b"%d   \n%s<?xml?>" % (len(message), message), ".emlx"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), ".msg"),
        (b"!BDN" + bytes(600), ".pst"),
        (zipped.getvalue(), "zip archive"),
        (tarred.getvalue(), "tar archive"),
    ):
        assert_refused_by_all(trained, content, cause)
    assert_refused_by_all(trained, b"Dear all,\n", "not mail", os.EX_DATAERR)
    assert_refused_by_all(trained, b"", "there was no message", os.EX_DATAERR)
    assert trained.status()["spam"] == 250


def test_a_class_that_gives_nothing_is_a_failure(trained):
    ham = made_up.write_folder(trained.dir / "ham", made_up.ham(3, seed=1))
    empty = made_up.write_maildir(trained.dir / "empty", [])
    done = trained.run("train", "--ham", ham, "--spam", empty, status=os.EX_DATAERR)
    assert f"there was no message in {empty}" in done.stderr
    trained.run("train", "--ham", ham, empty)
    trained.run("train", "--if-new", "--spam", empty)


def test_every_command_takes_each_line_of_an_index(new_site):
    site, other = new_site(), new_site()
    odd = [b"No header, number %d.\n" % number for number in range(3)]
    lines = [
        f"{label} {path}\n"
        for label, messages in (("ham", made_up.ham(30)), ("spam", made_up.spam(30) + odd))
        for path in made_up.write_folder(site.dir / label, messages).iterdir()
    ]
    (index := site.dir / "index").write_text("".join(lines))
    assert "Learned 30 ham and 33 spam." in site.run("train", "--index", index).stdout
    assert len(scores(site, "--index", index)) == 63
    assert "24 spam and tested on the newer 9 ham and 9 spam" in site.run("evaluate", "--index", index).stdout
    site.run("export", out := site.dir / "out")
    other.run("train", "--ham", out / "ham.mbox", "--spam", out / "spam.mbox")
    assert other.status()["model"] == site.status()["model"]


def test_junk_is_no_part_of_ham(site):
    mail = iter(made_up.ham(20))
    labels = (
        "Inbox,Opened",
        "Archived,Spam-Fighters",
        "Spam,Unread",
        "Opened,\n Trash",
        "=?utf-8?q?M=C3=BCll,A?=",
    )
    export = [b"X-GM-THRID: 1\nX-Gmail-Labels: %s\n%s" % (label.encode(), next(mail)) for label in labels]
    folder = made_up.write_maildir(site.dir / "mail", [next(mail)])
    made_up.write_maildir(folder, [next(mail)], "Sa")
    (folder / "dovecot-keywords").write_text("0 $Junk\n")
    made_up.write_maildir(folder / ".M&APw-ll", [next(mail)])
    made_up.write_mbox(folder / "All mail.mbox", export)
    site.configure(junk_folders=["Müll"])
    done = site.run("train", "--dry-run", "--ham", folder)
    assert "Would learn 3 ham" in done.stdout
    assert ".M&APw-ll: Junk and Trash" in done.stderr
    assert "skipped 4 messages" in done.stderr
    assert "Recorded 3 messages" in site.run("learn", "--ham", folder).stdout
    assert "Recorded 1 message" in site.run("learn", "--ham", stdin=export[2]).stdout


def test_postcats_output_is_read_or_refused_with_the_cause(trained, postfix):
    trained.configure(listen="inet:8891@127.0.0.1", quarantine_threshold=0.9, threshold=0.9)
    trained.serve()
    server = postfix(trained.address)
    for message in made_up.spam(2, seed=1):
        server.send(message)
    files = sorted(path for path in (server.queue / "hold").rglob("*") if path.is_file())

    def postcat(options, count=1):
        command = ["postcat", options, *(file.name for file in files[:count])]
        return subprocess.run(command, env=server.environment, capture_output=True, check=True).stdout

    on_wire = postcat("-hq").partition(b"score=")[2].split()[0].decode()
    for options in ("-q", "-bhq", "-behq"):
        [row] = trained.json("explain", stdin=postcat(options))
        assert (row["verdict"], f"{row['score']:.3f}") == ("spam", on_wire)
    assert "Recorded 2 messages" in trained.run("learn", "--spam", stdin=postcat("-q", 2)).stdout
    assert "Forgot 1 message" in trained.run("forget", stdin=postcat("-bhq")).stdout
    for options in ("-eq", "-beq", "-oq", "-dq", "-vq", "-bhoq", "-bhdq", "-bhvq"):
        assert_refused_by_all(trained, postcat(options), "use `postcat -q ID`")
    assert_refused_by_all(trained, postcat("-bq"), "no mail header", os.EX_DATAERR)
    assert_refused_by_all(trained, files[0].read_bytes(), "Postfix queue file")
