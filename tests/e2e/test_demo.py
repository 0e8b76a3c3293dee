import os
import re
import subprocess
import sys

from demo import made_up
from harness.site import CHECKOUT, Site


def demo(*arguments):
    environment = {
        **os.environ,
        "PYTHONPATH": f"{CHECKOUT}/docs",
        "NBMILTER": Site.program,
    }
    command = [sys.executable, "-B", "-m", "demo", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def mailboxes(folder, count):
    ham = made_up.write_maildir(folder / "my inbox", made_up.ham(count))
    return "--ham", ham, "--spam", made_up.write_mbox(folder / "junk", made_up.spam(count))


def assert_shows_every_outcome(done):
    assert done.returncode == 0, done.stderr
    outcomes = re.findall(r"(?m)^  (clean|tagged|rejected):", done.stdout)
    assert outcomes == ["clean", "clean", "tagged", "tagged", "tagged", "rejected"], done.stdout
    assert len(set(re.findall(r"X-Spam-Status: .*model=(\w+)", done.stdout))) == 2


def assert_fails_saying(done, cause):
    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_on_the_sample_mail():
    assert_shows_every_outcome(demo())


def test_on_the_users_own_mail(tmp_path):
    assert_shows_every_outcome(demo(*mailboxes(tmp_path, 120)))


def test_a_missing_mailbox_is_named(tmp_path):
    assert_fails_saying(demo(*mailboxes(tmp_path, 1), "--ham", tmp_path / "nowhere"), "nowhere")


def test_too_little_mail_is_explained(tmp_path):
    assert_fails_saying(demo(*mailboxes(tmp_path, 21)), "at least 22")
