"""`train`, and the files that it keeps, on SQLite."""

import contextlib
import ctypes
import os
import pty
import pwd
import sqlite3
import subprocess

import pytest
from demo import made_up
from harness.process import owned_folder
from harness.waiting import wait_for


def sql(site, statement, *values):
    with contextlib.closing(sqlite3.connect(site.state / "store.db")) as store, store:
        return store.execute(statement, values).fetchall()


def test_says_what_it_learned_and_skipped(site):
    folder = made_up.write_folder(site.dir / "ham", made_up.ham(30))
    (folder / "notes.txt").write_text("not mail")
    done = site.run(
        "train", "--ham", folder, "--spam", made_up.write_mbox(site.dir / "spam", made_up.spam(25))
    )
    assert "Learned 30 ham and 25 spam" in done.stdout
    assert site.status()["model"] in done.stdout
    assert "notes.txt" in done.stderr


def test_one_path_as_both_classes_is_refused(site):
    junk = made_up.write_folder(site.dir / "junk", made_up.spam(3))
    done = site.run("train", "--ham", junk, "--spam", f"{junk}/", status=os.EX_USAGE)
    assert "junk/ is given as both ham and spam" in done.stderr
    assert sql(site, "SELECT count(*) FROM labels") == [(0,)]


def test_says_when_an_import_changes_labels(trained):
    junk = made_up.write_folder(trained.dir / "junk", made_up.spam(250)[:3])
    assert "3 already in the store.\n" in trained.run("train", "--dry-run", "--spam", junk).stdout
    assert "3 of them with the other label" in trained.run("train", "--dry-run", "--ham", junk).stdout


def test_shows_progress_on_a_terminal(trained):
    ours, theirs = pty.openpty()
    subprocess.run(trained.command("train"), stderr=theirs, check=True)
    assert b"Building the model" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_too_little_mail_is_kept_for_later(site):
    assert "15 more spam" in site.train(30, 5, status=os.EX_DATAERR).stderr
    assert site.status()["model"] is None
    site.run("train", "--if-new")
    site.train(0, 20)
    assert site.classify(made_up.message())["verdict"] != "untrained"


def test_the_order_of_import_does_not_matter(trained, site):
    site.train(0, made_up.spam(250)[::-1], status=os.EX_DATAERR)
    site.train(made_up.ham(250)[::-1], 0)
    assert site.status()["model"] == trained.status()["model"]


def test_reloads_the_daemon(trained):
    trained.serve()
    assert "The daemon has loaded the model" in trained.train(made_up.ham(5, seed=1), 0).stdout
    status = trained.status()
    assert status["daemon_has_model"]
    assert trained.send(made_up.message()).status["model"] == status["model"]


def test_root_reads_any_mail_and_leaves_files_to_the_service(site):
    private = owned_folder(site.dir / "private", "root")
    ham = made_up.write_folder(private / "ham", made_up.ham(200))
    site.run("train", "--ham", ham, "--spam", made_up.write_mbox(private / "spam", made_up.spam(30)))
    site.run("forget", ham / "000000.eml")
    site.run("export", private / "export")
    for path in [site.state, *site.state.rglob("*")]:
        assert path.owner() == "nbmilter"
        assert path == site.state or path.stat().st_mode & 0o077 == 0
    site.run("train", user="nbmilter")
    assert site.status()["ham"] == 199


@pytest.mark.parametrize("name", ["store.db", "store.db-wal", "store.db-training", "model", "reports"])
def test_root_is_not_led_astray_by_a_link(site, name):
    secret = owned_folder(site.dir / "secret", "root", 0o770)
    (secret / "x.damaged").write_text("precious")
    link = owned_folder(site.state, "nbmilter") / name
    link.symlink_to(secret if name == "reports" else secret / "x.damaged")
    os.lchown(link, pwd.getpwnam("nbmilter").pw_uid, -1)
    site.train(20, 20, status=None)
    site.run("forget", stdin=made_up.message(), status=None)
    assert [(path.owner(), path.read_text()) for path in secret.iterdir()] == [("root", "precious")]


@pytest.mark.parametrize("arguments", [[], ["--if-new"]])
def test_repairs_a_broken_model_file(trained, arguments):
    model = trained.state / "model"
    whole = model.read_bytes()
    model.write_bytes(whole[:1000])
    assert str(model) in trained.run("status", status=os.EX_DATAERR).stderr
    trained.run("train", *arguments)
    assert model.read_bytes() == whole


def test_repairs_a_broken_generation(trained):
    sql(trained, "UPDATE generations SET model = substr(model, 1, 1000)")
    model = trained.status()["model"]
    trained.run("train")
    assert trained.json("explain", "--model", model, stdin=made_up.message())[0]["model"] == model


def flip_a_bit_of_mail(site, whole):
    packed = sql(site, "SELECT record FROM records")[100][0]
    at = whole.index(packed) + len(packed) // 2
    return whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]


DAMAGE = {
    "emptied": lambda site, whole: b"",
    "halved": lambda site, whole: whole[: len(whole) // 32768 * 16384],
    "one byte short": lambda site, whole: whole[:-1],
    "not a database": lambda site, whole: b"x" * len(whole),
    "newer": lambda site, whole: whole[:63] + b"\x63" + whole[64:],
    "bit flipped": flip_a_bit_of_mail,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_refuses_a_damaged_store_by_name(trained, damage):
    store, model = trained.state / "store.db", trained.state / "model"
    before = model.read_bytes()
    store.write_bytes(DAMAGE[damage](trained, store.read_bytes()))
    assert str(store) in trained.run("train", status=os.EX_DATAERR).stderr
    assert str(store) in trained.run("export", trained.dir / "out", status=os.EX_DATAERR).stderr
    assert model.read_bytes() == before
    assert not list(trained.dir.glob("out/*"))


def test_restores_a_backup(trained):
    store, backup = trained.state / "store.db", trained.state / "backup.db"
    model = trained.status()["model"]
    sql(trained, "VACUUM INTO ?", str(backup))
    os.chown(backup, trained.state.stat().st_uid, -1)
    trained.train(made_up.ham(5, seed=1), 0)
    store.unlink()
    trained.run("train", "--from-store", trained.state / "typo.db", status=os.EX_NOINPUT)
    trained.run("train", "--from-store", backup)
    assert (trained.status()["ham"], trained.classify(made_up.message())["model"]) == (250, model)


def test_a_full_disk_leaves_the_model_and_the_store_whole(site):
    site.state.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "state", site.state], check=True)
    try:
        site.train(40, 40)
        first = site.status()["model"]
        model_size = (site.state / "model").stat().st_size
        for room in (100_000, 400_000 + model_size // 2):
            used = sum(path.stat().st_size for path in site.state.iterdir())
            subprocess.run(["mount", "-o", f"remount,size={used + room}", site.state], check=True)
            done = site.train(1000, 1000, status=os.EX_IOERR)
            assert "full" in done.stderr or "No space" in done.stderr
            assert site.status()["model"] == site.classify(made_up.message())["model"] == first
        subprocess.run(["mount", "-o", "remount,size=1g", site.state], check=True)
        site.train(1000, 1000)
        assert site.status()["ham"] == 1000
    finally:
        subprocess.run(["umount", site.state], check=True)


def test_a_killed_training_loses_nothing(trained):
    mail = made_up.write_folder(trained.dir / "more", made_up.ham(300, seed=1))
    for count, report in enumerate(made_up.spam(8, seed=1)):
        training = subprocess.Popen(trained.command("train", "--ham", mail), stdout=subprocess.DEVNULL)
        trained.run("learn", "--spam", stdin=report)
        with contextlib.suppress(subprocess.TimeoutExpired):
            training.wait(0.002 * 2**count)
        training.kill()
        training.wait()
        status = trained.status()
        assert (status["spam"], status["ham"] % 300) == (251 + count, 250)
        assert trained.classify(report)["verdict"] != "untrained"


def as_from_an_older_release(model):
    """The id and the bytes of the model, had it the version 0 of its features."""
    at = 16 + int.from_bytes(model[12:16], "little")
    content = model[:at] + bytes(4) + model[at + 4 : -8]
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    checksum.restype = ctypes.c_uint64
    value = checksum(content, ctypes.c_size_t(len(content)))
    return f"{value >> 32:08x}", content + value.to_bytes(8, "little")


@pytest.mark.threads
def test_the_daemon_has_an_outdated_model_rebuilt_from_trusted_mail(trained):
    model = trained.status()["model"]
    old_id, old = as_from_an_older_release((trained.state / "model").read_bytes())
    (trained.state / "model").write_bytes(old)
    sql(trained, "UPDATE generations SET id = ?, model = ?", old_id, old)
    trained.run("learn", "--spam", made_up.write_folder(trained.dir / "lies", made_up.ham(200, seed=1)))
    trained.serve()
    assert wait_for(lambda: trained.send(made_up.message()).status.get("model"), "a model") == model
