"""What the package holds, and `cmake --install`."""

import subprocess

import pytest

FILES = """
etc/nbmilter/nbmilter.yaml
usr/bin/nbmilter
usr/lib/systemd/system/nbmilter.service
usr/lib/systemd/system/nbmilter-train.service
usr/lib/systemd/system/nbmilter-train.timer
usr/lib/sysusers.d/nbmilter.conf
usr/lib/tmpfiles.d/nbmilter.conf
usr/share/bash-completion/completions/nbmilter
usr/share/man/man5/nbmilter.yaml.5.gz
usr/share/man/man8/nbmilter.8.gz
usr/share/doc/nbmilter/docs/install.md
usr/share/nbmilter/postfix/main.cf
usr/share/nbmilter/sendmail/nbmilter.m4
usr/share/nbmilter/prometheus/alerts.yml
usr/share/nbmilter/dovecot/2.3/95-nbmilter.conf
usr/share/nbmilter/dovecot/2.4/95-nbmilter.conf
usr/share/nbmilter/dovecot/nbmilter-report
""".split()


@pytest.fixture(scope="module")
def contents(package):
    """The mode and owner of each path."""
    rows = map(
        str.split, subprocess.check_output(["dpkg-deb", "--contents", package], text=True).splitlines()
    )
    return {row[-1].removeprefix("./"): (row[0], row[1]) for row in rows}


def test_the_package_holds_everything_and_no_source(contents):
    assert set(FILES) <= set(contents)
    assert [path for path in contents if path.endswith((".cpp", ".h", ".txt"))] == []


def test_anyone_can_read_it_and_only_root_can_write_it(contents):
    programs = ("usr/bin/nbmilter", "usr/share/nbmilter/dovecot/nbmilter-report")
    for path, found in contents.items():
        mode = "drwxr-xr-x" if path.endswith("/") else "-rwxr-xr-x" if path in programs else "-rw-r--r--"
        assert found == (mode, "root/root"), path


def test_cmake_installs_the_same_files_and_makes_the_user(sandboxed):
    printed = sandboxed(f"""
        rm /usr/bin/nbmilter; userdel nbmilter; groupdel nbmilter-report; umask 077
        cmake --install "$BUILD" >&2
        cd /; ls {" ".join(FILES)} >&2
        setpriv --reuid nbmilter --regid nbmilter --clear-groups nbmilter check-config >&2
        stat -c '%U %G %a' /var/lib/nbmilter /var/lib/nbmilter/reports""")
    assert printed == b"nbmilter nbmilter 711\nnbmilter nbmilter-report 770\n"


def test_cmake_keeps_a_config_that_is_there(sandboxed):
    printed = sandboxed("""
        mkdir -p /etc/nbmilter; echo 'prior: 0.4' >/etc/nbmilter/nbmilter.yaml
        cmake --install "$BUILD" >&2
        cat /etc/nbmilter/nbmilter.yaml""")
    assert printed == b"prior: 0.4\n"


@pytest.mark.parametrize(
    "command", ['DESTDIR=/run/to cmake --install "$BUILD"', 'cmake --install "$BUILD" --prefix /run/to']
)
def test_cmake_leaves_the_system_alone_when_told_to_install_elsewhere(sandboxed, command):
    printed = sandboxed(f"""
        {command} >&2
        find /etc /run/to /var/lib/nbmilter -path '*/etc/nbmilter/*' -o -name reports 2>/dev/null || true""")
    assert printed == b"/run/to/etc/nbmilter/nbmilter.yaml\n"
