"""doctor on an installation that is sound, and then broken in one way at a time."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from demo import made_up
from harness.process import free_port, owned_folder


class Installation:
    """A site, and a Postfix configuration for it. doctor only asks postconf, so no Postfix runs."""

    def __init__(self, site):
        self.site = site.configure(listen=f"inet:127.0.0.1:{free_port()}")
        self.etc = owned_folder(site.dir / "postfix", "root", 0o755)
        self.queue = owned_folder(site.dir / "queue", "root", 0o755)
        self.postfix()

    def postfix(self, milters=None, chroot="y", options="", default_action="accept"):
        milters = self.site.settings["listen"] if milters is None else milters
        files = {
            "main.cf": f"compatibility_level = 3.6\nqueue_directory = {self.queue}\n"
            f"smtpd_milters = {milters}\nmilter_default_action = {default_action}\n",
            "master.cf": f"smtp inet n - {chroot} - - smtpd {options}\n"
            "submission inet n - y - - smtpd -o smtpd_milters=\npickup unix n - y 60 1 pickup\n",
        }
        for name, text in files.items():
            (self.etc / name).write_text(text)
            os.utime(self.etc / name, (0, 0))

    def doctor(self, status, **options):
        return self.site.run("doctor", "--postfix-config", self.etc, status=status, **options).stdout

    def expect_health(self):
        assert re.findall(r"(?m)^(?!advice)\w+", self.doctor(os.EX_OK)) == ["ok"] * 7

    def expect(self, finding, fix, status=os.EX_CONFIG):
        """Returns the fix in full."""
        report = self.doctor(status)
        found = re.search(f"{finding}.*\n +fix: (.*{fix}.*)", report)
        assert found, report
        return found[1]

    def apply(self, fix):
        """Runs a printed fix as a postmaster would paste it."""
        environment = {**os.environ, "MAIL_CONFIG": str(self.etc)}
        subprocess.run(fix.partition(" && postfix ")[0], shell=True, check=True, env=environment)
        os.utime(self.etc / "main.cf", (0, 0))


@pytest.fixture
def here(trained):
    """On a host that seems to run systemd and to have the units."""
    Path("/run/systemd/system").mkdir(parents=True)
    unit = Path("/usr/lib/systemd/system/nbmilter.service")
    unit.touch()
    yield Installation(trained)
    unit.unlink()
    shutil.rmtree("/run/systemd")


def test_a_sound_installation_passes_under_any_policy(here):
    here.site.configure(
        reject_threshold=0.999, quarantine_threshold=0.999, subject_tag="[SPAM]", never_reject=[]
    )
    here.site.configure(trusted_networks=["0.0.0.0/0"], status_header="X-Nb").serve()
    here.expect_health()


def test_a_filter_that_postfix_names_twice(here):
    here.site.serve()
    here.postfix(milters="{0} {{ {0}, default_action=accept }}".format(here.site.settings["listen"]))
    here.expect("warning +postfix: .* more than once", "keep one entry", os.EX_OK)


def test_a_broken_config(here):
    here.site.configure(treshold=0.9)
    here.expect('FAULT +config: .*:3: unknown setting "treshold"', "man nbmilter.yaml")


def test_wrong_permissions_are_mended_by_the_printed_fix(here):
    site, model = here.site, here.site.state / "model"
    subprocess.run(["chown", "-R", "nbmilter:", site.state], check=True)
    site.state.chmod(0o711)
    site.serve()
    for breakage, finding in [
        (lambda: shutil.chown(model, "root"), f"user nbmilter cannot read and write {model}"),
        (lambda: model.chmod(0o644), f"every user can read {model}"),
        (lambda: site.state.chmod(0o777), "has mode 0777"),
        (lambda: site.config.chmod(0o600), f"user nbmilter cannot read {site.config}"),
        (lambda: site.config.chmod(0o666), "every user can change"),
        (lambda: site.dir.chmod(0o744), "user nbmilter cannot reach"),
    ]:
        breakage()
        here.apply(here.expect(f"FAULT +permissions: .*{finding}", "ch(own|mod)"))
        here.expect_health()
    assert "fix: run doctor as root" in here.doctor(os.EX_CONFIG, user="vmail")


def test_faults_of_the_model(here):
    site, model = here.site, here.site.state / "model"
    site.serve()
    os.utime(model, (0, time.time() - 100 * 86400))
    here.expect("warning +model: it has learned nothing for over 90 days", "nbmilter train", os.EX_OK)
    site.configure(classifier="subject")
    here.expect("FAULT +model: the config names classifier subject", "nbmilter train")
    model.write_bytes(model.read_bytes()[:100])
    here.expect("FAULT +model: .*checksum", "nbmilter train")
    model.unlink()
    here.expect("FAULT +model: there is none", "nbmilter train --ham")


def test_a_small_unbalanced_model_that_the_daemon_has_not_loaded(here, new_site):
    here.site.serve()
    other = new_site()
    other.train(made_up.ham(230), made_up.spam(21))
    shutil.copy(other.state / "model", here.site.state)
    here.expect("warning +model: it has under 200 spam", "--spam")
    here.expect("warning +model: it is unbalanced", "--spam")
    here.expect("FAULT +daemon: it has not loaded model", "systemctl reload")


def test_faults_of_the_daemon(here):
    site = here.site
    site.serve().kill()
    here.expect("FAULT +daemon: it is not running", "systemctl enable --now")
    with socket.create_server(site.address):
        here.expect("FAULT +daemon: what listens on .* is not the daemon", "stop that program")
    daemon = site.serve()
    daemon.send_signal(signal.SIGSTOP)
    here.expect("FAULT +daemon: .* does not answer as a milter", "systemctl restart")
    daemon.send_signal(signal.SIGCONT)
    site.configure(status_header="X-Nb")
    here.expect("FAULT +daemon: the test spam did not get the header X-Nb", "systemctl reload")
    site.configure(listen=f"inet:127.0.0.1:{free_port()}")
    here.expect(f"FAULT +daemon: it runs as pid {daemon.pid}, but nothing answers", "systemctl restart")


def test_postfix_does_not_name_the_socket(here):
    here.site.serve()
    port = here.site.address[1]
    for milters in (
        "",
        f"inet:{port}@127.0.0.1",
        f"inet:127.0.0.2:{port}",
        "inet:localhost:1, {unix:dkim.sock}",
    ):
        here.postfix(milters, default_action="tempfail")
        here.apply(here.expect("FAULT +postfix: smtp/inet does not pass mail", "postconf -c"))
        here.expect_health()
        assert milters in (here.etc / "main.cf").read_text()
    here.postfix(f"inet:localhost:{port}")
    here.expect_health()
    (here.etc / "main.cf").unlink()
    here.expect("FAULT +postfix: postconf cannot read", "postfix check")


def test_postfix_would_not_accept_mail_while_the_filter_is_down(here):
    here.site.serve()
    here.postfix(default_action="tempfail")
    here.expect("FAULT +postfix: while the filter is down, smtp/inet will defer", "default_action=accept")
    here.site.configure(on_error="tempfail")
    here.expect_health()
    here.postfix(f"{{ {here.site.settings['listen']}, {{ default_action = reject }} }}")
    here.expect("FAULT +postfix: while the filter is down, smtp/inet will reject", "default_action=accept")


def test_a_socket_outside_the_chroot(here):
    here.site.configure(listen=f"unix:{here.site.socket}", socket_group="postfix").serve()
    here.postfix(chroot="n")
    here.expect_health()
    (here.queue / "link").symlink_to(here.site.dir)
    for milters in None, "unix:link/milter.sock":
        here.postfix(milters)
        here.expect("FAULT +postfix: smtp/inet runs in the chroot", "set listen")


def test_a_socket_inside_the_chroot(here):
    folder = owned_folder(here.queue / "nbmilter", "nbmilter", 0o700)
    daemon = here.site.configure(listen=f"unix:{folder}/milter.sock").serve()
    here.postfix()
    here.apply(here.expect("FAULT +postfix: smtp/inet does not pass mail", "{ unix:nbmilter/milter.sock,"))
    here.apply(here.expect(f"FAULT +postfix: user postfix may not enter {folder}", "chmod"))
    here.expect("FAULT +postfix: user postfix may not write to", "socket_group: postfix")
    daemon.stop()
    here.site.configure(socket_group="postfix").serve()
    here.expect_health()


@pytest.fixture
def sendmail_mc():
    """Puts Sendmail in Postfix's place, and gives a function that builds its config from these lines."""
    macros, config = "/usr/share/sendmail/cf/", Path("/etc/mail/sendmail.cf")

    def build(*lines):
        source = "\n".join(["OSTYPE(`linux')", *lines, "MAILER(`smtp')\n"])
        recipe = ["m4", f"-D_CF_DIR_={macros}", f"{macros}m4/cf.m4", "-"]
        config.write_bytes(subprocess.check_output(recipe, input=source.encode()))

    config.parent.mkdir(exist_ok=True)
    hidden = Path("/usr/sbin/postconf").rename("/usr/sbin/postconf.hidden")
    yield build
    hidden.rename("/usr/sbin/postconf")
    config.unlink(missing_ok=True)


@pytest.mark.parametrize("tcp", [False, True], ids=["unix", "tcp"])
def test_faults_of_sendmail(here, sendmail_mc, tcp):
    if not tcp:
        here.site.configure(listen=f"unix:{here.site.socket}")
    here.site.serve()
    other = "INPUT_MAIL_FILTER(`dkim', `S=inet:1@127.0.0.1, F=R')"
    sendmail_mc(other)
    fix = here.expect("FAULT +sendmail: it does not pass mail", "INPUT_MAIL_FILTER")
    line = re.search(r"INPUT_MAIL_FILTER\(.*\)", fix)[0]
    sendmail_mc(other, line)
    here.expect_health()
    sendmail_mc(other, line.removeprefix("INPUT_"))
    here.expect("FAULT +sendmail: .* InputMailFilters leaves out nbmilter", "sendmail.mc")
    for flag, action in ("R", "reject"), ("T", "defer"):
        sendmail_mc(line.replace(", T=", f", F={flag}, T="))
        here.expect(f"FAULT +sendmail: while the filter is down, it will {action}", f"remove F={flag}")
    here.site.configure(on_error="tempfail")
    here.expect_health()


def test_it_finds_a_verifier_and_prints_the_line_to_add(here, opendkim):
    here.site.serve()
    dkim = opendkim(AuthservID="gate.example.test", RemoveARAll="yes")
    here.postfix(f"{dkim.milter} {here.site.settings['listen']}")
    here.expect("does not use its results", r"authentication_servers: \[gate.example.test\]", os.EX_OK)
    here.site.configure(authentication_servers=["gate.example.test"])
    assert "warning" not in here.doctor(os.EX_OK)
    here.postfix(f"{here.site.settings['listen']} {dkim.milter}")
    here.expect("OpenDKIM comes after nbmilter", "last", os.EX_OK)
    here.expect("no verifier ahead of nbmilter", "any sender can write", os.EX_OK)


def test_it_warns_of_a_verifier_that_leaves_forged_results(here, opendkim):
    here.site.configure(verdict_header="X-Nb", flag_header="X-Nb-Flag", status_header="X-Nb-Status")
    here.site.configure(authentication_servers=["mx.example.test"]).serve()
    ours = here.site.settings["listen"]
    here.postfix(f"{opendkim().milter} {ours}")
    here.expect("OpenDKIM may leave forged results", "RemoveARAll yes", os.EX_OK)

    dmarc = Path("/etc/opendmarc.conf")
    dmarc.write_text("Socket local:/var/spool/postfix/opendmarc/opendmarc.sock\n")
    here.postfix(f"unix:opendmarc/opendmarc.sock inet:localhost:11332 {ours}")
    here.expect("rspamd writes no results", "authentication-results", os.EX_OK)
    rule = re.search("rule (.*) to", here.expect("OpenDMARC may leave forged", "header_checks", os.EX_OK))[1]
    here.apply(f"postconf -e 'header_checks = regexp:{{ {{{rule}}} }}'")
    assert "forged" not in here.doctor(os.EX_OK)
    dmarc.unlink()
