"""The life of one installation under a real systemd. Each test goes on from the one before."""

import json
import re
import shutil
import struct
import subprocess

import pytest
from demo import made_up
from demo.milter import events, packet
from harness import packages
from harness.postgresql import PROGRAMS as POSTGRESQL
from harness.site import CHECKOUT
from harness.waiting import wait_for
from machine import Machine, debian

CONFIG = "/etc/nbmilter/nbmilter.yaml"
UNITS = "nbmilter.service nbmilter-train.timer"


def conversation(message):
    """All that an MTA says about a message, for a machine with no MTA to say it."""
    origin = b"client.example.org\0" + b"4" + struct.pack("!H", 40000) + b"192.0.2.7\0"
    script = [(b"O", struct.pack("!III", 6, 0x1FF, 0)), (b"C", origin), *events(message), (b"Q", b"")]
    return b"".join(packet(*event) for event in script)


def write_next_version(package, scratch, target):
    subprocess.run(["dpkg-deb", "--raw-extract", package, scratch], check=True)
    control = scratch / "DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", r"\g<0>+next", control.read_text()))
    subprocess.run(["dpkg-deb", "-Znone", "--build", scratch, target], check=True)


def write_stand_in_for_dovecot(version, scratch, target):
    """A Debian release has only one version of the real package."""
    for folder in ("DEBIAN", "usr/sbin"):
        (scratch / folder).mkdir(parents=True)
    (scratch / "usr/sbin/dovecot").write_text(version)
    fields = f"Package: dovecot-core\nVersion: 1:{version}.1\nArchitecture: all\n"
    (scratch / "DEBIAN/control").write_text(fields + "Maintainer: root\nDescription: a stand-in\n")
    subprocess.run(["dpkg-deb", "-Znone", "--build", scratch, target], check=True)


@pytest.fixture(scope="module")
def booted(package):
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True).strip()
    with Machine() as machine:
        root = machine.dir / "root"
        subprocess.run(["cp", "-a", debian([depends, packages.POSTGRESQL]), root], check=True)
        files = root / "srv"
        files.mkdir(exist_ok=True)
        shutil.copy(package, files / "this.deb")
        write_next_version(package, machine.dir / "next", files / "next.deb")
        for version in ("2.3", "2.4"):
            write_stand_in_for_dovecot(version, machine.dir / version, files / f"dovecot-{version}.deb")
        for label, make in (("ham", made_up.ham), ("spam", made_up.spam)):
            made_up.write_mbox(files / f"{label}.mbox", make(100))
            made_up.write_folder(files / f"new-{label}", make(3, seed=1))
            (files / f"{label}.milter").write_bytes(conversation(make(1, seed=2)[0]))
        made_up.write_maildir(root / "var/vmail/ann/Maildir", made_up.ham(5, seed=3))
        machine.boot(root)
        yield machine


@pytest.fixture
def machine(booted):
    yield booted
    print(booted.run("journalctl --no-pager --lines 15 --unit 'nbmilter*'"))


def verdict(machine, label):
    replies = machine.run(f"exec 3<>/dev/tcp/127.0.0.1/8897; cat /srv/{label}.milter >&3; tr '\\0' ' ' <&3")
    return re.search(r"X-Spam-Status +((Yes|No), (untrained|score.*?model=\w+))", replies)[1]


def model(machine):
    return json.loads(machine.run("nbmilter status --format json"))["model"]


def wait_for_new_model(machine, old):
    new = model(machine)
    assert new != old
    machine.wait_until(f"journalctl --unit nbmilter | grep -q model={new}")
    assert verdict(machine, "spam").endswith(new)


def daemon_pid(machine):
    return int(machine.run("systemctl show --value --property MainPID nbmilter"))


def test_installing_starts_a_daemon_that_passes_mail(machine):
    machine.run("dpkg --install /srv/this.deb")
    assert machine.run(f"systemctl is-active {UNITS}; systemctl is-enabled {UNITS}").split() == [
        *("active", "active"),
        *("enabled", "enabled"),
    ]
    assert verdict(machine, "spam") == "No, untrained"


def test_the_timer_has_nothing_to_complain_of_before_there_is_mail(machine):
    machine.run("systemctl start nbmilter-train")


def test_the_units_are_valid_and_confined(machine):
    assert (
        machine.run(f"systemd-analyze verify --man=no --recursive-errors=no {UNITS} nbmilter-train.service")
        == ""
    )
    for unit in ("nbmilter", "nbmilter-train"):
        print(
            machine.run(f"systemd-analyze security --threshold=20 {unit} | tail -1; exit ${{PIPESTATUS[0]}}")
        )
    status = machine.run(f"cat /proc/{daemon_pid(machine)}/status")
    assert "Seccomp:\t2" in status
    assert f"Uid:\t{machine.run('id -u nbmilter')}\t" in status


def test_what_root_trains_reaches_the_daemon(machine):
    machine.run("nbmilter train --ham /srv/ham.mbox --spam /srv/spam.mbox")
    wait_for_new_model(machine, None)
    assert verdict(machine, "spam").startswith("Yes")
    assert verdict(machine, "ham").startswith("No")


def test_reload_applies_a_good_config_and_fails_on_a_broken_one(machine):
    pid, before = daemon_pid(machine), verdict(machine, "ham")
    machine.run(f"echo 'pryor: 0.4' >>{CONFIG}; systemctl reload nbmilter", succeeds=False)
    machine.wait_until("journalctl --unit nbmilter | grep -q pryor")
    assert verdict(machine, "ham") == before
    machine.run(f"sed -i s/pryor/prior/ {CONFIG}; systemctl reload nbmilter")
    wait_for(lambda: verdict(machine, "ham") != before, "the new prior")
    assert daemon_pid(machine) == pid


def test_the_timer_learns_what_a_reporter_who_cannot_read_the_store_reported(machine):
    old = model(machine)
    reporter = "setpriv --reuid nobody --regid nogroup --groups nbmilter-report"
    machine.run(f"{reporter} nbmilter learn --spam /srv/new-spam")
    assert (
        machine.run(f"find /var/lib/nbmilter -maxdepth 1 -type f -exec {reporter} test -r {{}} ';' -print")
        == ""
    )
    machine.run("""mkdir /run/systemd/system/nbmilter-train.timer.d
        printf '[Timer]\\nOnActiveSec=1\\nAccuracySec=1\\nRandomizedDelaySec=0' \\
            >/run/systemd/system/nbmilter-train.timer.d/now.conf
        systemctl daemon-reload; systemctl restart nbmilter-train.timer""")
    wait_for(lambda: model(machine) != old, "the timer", seconds=180, pause=3)
    wait_for_new_model(machine, old)
    machine.run("rm -r /run/systemd/system/nbmilter-train.timer.d; systemctl daemon-reload")


def test_the_documented_drop_in_lets_the_timer_read_private_maildirs(machine):
    manual = (CHECKOUT / "docs/training.md").read_text()
    drop_in = re.search(r"    \[Service]\n    ExecStart=\n(    .+\n)+", manual)[0]
    old, folder = model(machine), "/run/systemd/system/nbmilter-train.service.d"
    machine.run(f"""chown -R mail: /var/vmail; chmod 700 /var/vmail
        mkdir {folder}; echo '{drop_in}' >{folder}/override.conf
        systemctl daemon-reload; systemctl start nbmilter-train
        rm -r {folder}; systemctl daemon-reload""")
    wait_for_new_model(machine, old)


def test_a_killed_daemon_comes_back(machine):
    machine.run(f"kill -KILL {daemon_pid(machine)}")
    machine.wait_until(
        "[ $(systemctl show --value -p NRestarts nbmilter) = 1 ] && systemctl is-active nbmilter"
    )
    assert verdict(machine, "spam").startswith("Yes")


def test_stopping_is_clean(machine):
    machine.run("systemctl stop nbmilter")
    assert machine.run("systemctl show --value -p Result -p ExecMainStatus nbmilter").split() == [
        "success",
        "0",
    ]


def test_the_sandbox_allows_a_socket_in_postfixs_chroot(machine):
    socket = "/var/spool/postfix/nbmilter/milter.sock"
    machine.run(f"""cp {CONFIG} /srv/config
        systemd-sysusers --inline 'm nbmilter postfix'
        install -d -o nbmilter -g nbmilter -m 0755 /var/spool/postfix/nbmilter
        printf 'listen: unix:{socket}\\nsocket_group: postfix\\n' >>{CONFIG}
        systemctl restart nbmilter; cp /srv/config {CONFIG}""")
    assert machine.run(f"stat -c '%F %G %a' {socket}") == "socket postfix 660"


def test_an_upgrade_keeps_the_config_and_the_store_and_restarts(machine):
    pid, old = daemon_pid(machine), model(machine)
    machine.run("dpkg --install /srv/next.deb")
    assert daemon_pid(machine) not in (0, pid)
    assert "prior: 0.4" in machine.run(f"cat {CONFIG}")
    assert verdict(machine, "spam").endswith(old)


def test_an_upgrade_of_either_package_exchanges_a_snippet_that_dovecot_cannot_read(machine):
    snippet, shipped = "/etc/dovecot/conf.d/95-nbmilter.conf", "/usr/share/nbmilter/dovecot"
    machine.run(f"""install -D {shipped}/2.3/95-nbmilter.conf {snippet}
        sed -i 's/#\\(sieve_env_nbmilter_flag_header =\\).*/\\1 X-Nb/' {snippet}; cp {snippet} /srv/edited
        dpkg --install /srv/dovecot-2.3.deb; cmp /srv/edited {snippet}""")
    expected = machine.run(f"cat {shipped}/2.4/95-nbmilter.conf")
    expected += "\nsieve_environment {\n  nbmilter_flag_header = X-Nb\n}"
    for package in ("dovecot-2.4", "next"):
        said = machine.run(f"cp /srv/edited {snippet}; dpkg --install /srv/{package}.deb")
        assert "is now the one for 2.4" in said
        assert machine.run(f"cmp /srv/edited {snippet}.dovecot-2.3; cat {snippet}") == expected
    assert "nbmilter:" not in machine.run("dpkg --install /srv/dovecot-2.4.deb")


def test_removal_stops_everything_and_reinstalling_finds_the_config_and_the_store(machine):
    before = verdict(machine, "spam")
    machine.run("dpkg --remove nbmilter; test ! -e /usr/bin/nbmilter")
    machine.run(f"systemctl is-active {UNITS}", succeeds=False)
    machine.run("dpkg --install /srv/this.deb")
    assert verdict(machine, "spam") == before


def test_the_sandbox_allows_postgresql(machine):
    old = model(machine)
    machine.run(f"""install -d -o nobody /srv/database
        setpriv --reuid nobody {POSTGRESQL}/initdb --no-sync -U nbmilter -A trust -E UTF8 /srv/database
        systemd-run --uid nobody -p Type=notify {POSTGRESQL}/postgres -D /srv/database -k '' -c jit=off
        echo 'store: postgresql://nbmilter@127.0.0.1/postgres' >>{CONFIG}
        systemctl restart nbmilter
        nbmilter learn --ham /srv/ham.mbox /srv/new-ham; nbmilter learn --spam /srv/spam.mbox
        systemctl start nbmilter-train""")
    wait_for_new_model(machine, old)


def test_purging_removes_the_config_but_not_the_learned_mail(machine):
    assert "still in /var/lib/nbmilter" in machine.run("dpkg --purge nbmilter")
    assert machine.run("find /etc /usr -name 'nbmilter*'") == ""
    assert machine.run("find /var/lib/nbmilter -type f") != ""
