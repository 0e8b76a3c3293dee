"""What doctor says of a real MTA, beside what then happens to mail, before and after its printed fix."""

import os
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest
import yaml
from demo import made_up
from demo.milter import connect
from harness.other_filter import AsMilter, as_relay_to, other_filter
from harness.process import free_port, owned_folder
from harness.waiting import wait_for

HAM, SPAM = made_up.ham(1, seed=7)[0], made_up.spam(1, seed=7)[0]
RSPAMD_PORT, AMAVIS_PORT = 11332, 10024
THEIR_VERDICT = b"X-Spam-Status: Yes, score=9.0 required=5.0"
NOTHING_WRONG = {"ok", "advice"}


class Host:
    """A daemon, and an MTA that takes mail on port 25."""

    doctor_options = ()

    def __init__(self, site):
        self.site = site.configure(listen=f"inet:127.0.0.1:{free_port()}")
        self.daemon = site.serve()

    def doctor(self, status=os.EX_OK):
        return self.site.run("doctor", *self.doctor_options, status=status).stdout

    def grades(self):
        return set(re.findall(r"(?m)^\w+", self.doctor()))

    def finding(self, pattern, status=os.EX_CONFIG):
        """The fix, and the lines that it says to write."""
        report = self.doctor(status)
        found = re.search(f"(?m)^{pattern}.*\n +fix: (.*)\n((?: .*\n)*)", report)
        assert found, report
        return found[1], [line.strip() for line in found[2].splitlines()]

    def add_settings(self, lines):
        reloads = self.daemon.log.count("reloaded")
        self.site.configure(**yaml.safe_load("\n".join(lines)))
        self.daemon.reload()
        self.daemon.wait_for_log("reloaded", reloads + 1)

    def scores_mail(self):
        return b"X-Spam-Flag: YES" in self.mta.deliver(SPAM)

    def assert_clash_is_mended(self, finding):
        self.add_settings(self.finding(finding)[1])
        stored = self.mta.deliver(HAM)
        assert THEIR_VERDICT in stored and b"X-Nbmilter: No" in stored and b"X-Spam: No" not in stored
        assert self.grades() <= NOTHING_WRONG


class PostfixHost(Host):
    """The harness's own smtpd serves to take mail back from a filter."""

    def __init__(self, site, postfix):
        super().__init__(site)
        self.ours = site.settings["listen"]
        self.mta = postfix(self.ours, milter_default_action="accept", non_smtpd_milters="")
        self.doctor_options = ("--postfix-config", self.mta.etc)
        self.return_port, self.mta.port = self.mta.port, 25
        self.way_back = f"127.0.0.1:{self.return_port}/inet"
        self.run("postconf -M 'smtp/inet = smtp inet n - n - - smtpd' 'scan/unix = scan unix - - n - - smtp'")

    def run(self, command):
        """Runs a command as a postmaster would paste it, and starts Postfix anew."""
        self.mta.stop()
        command = command.partition(" && postfix -c")[0]
        # doctor's own commands must name the instance.
        environment = None if "postconf -c" in command else self.mta.environment
        subprocess.run(command, shell=True, check=True, env=environment)
        for path in self.mta.etc.iterdir():
            os.utime(path, (0, 0))
        master = ["/usr/lib/postfix/sbin/master", "-c", self.mta.etc]
        self.mta.launch(master, lambda: connect(("127.0.0.1", 25)).close())

    def use_map(self, kind, text, setter="postconf -e '{}'"):
        table = self.mta.etc / "map"
        table.write_text(text + "\n")
        index = f"postmap {kind}:{table} && " if kind == "hash" else ""
        self.run(index + setter.format(f"smtpd_milter_maps={kind}:{table}"))


class SendmailHost(Host):
    def __init__(self, site, sendmail):
        super().__init__(site)
        self.ours = self.filter_line("nbmilter", "inet:{1}@{0}".format(*site.address))
        self.mta, self._start = None, sendmail

    @staticmethod
    def filter_line(name, socket):
        return f"INPUT_MAIL_FILTER(`{name}', `S={socket}')"

    def start(self, *lines, daemon="DAEMON_OPTIONS(`Name=MTA, Addr=127.0.0.1, Port=25')"):
        if self.mta:
            self.mta.stop()
        self.mta = self._start(*lines, daemon)
        self.mta.port = 25
        shutil.copy(self.mta.dir / "sendmail.cf", "/etc/mail")


@pytest.fixture
def with_postfix(trained, postfix):
    return PostfixHost(trained, postfix)


@pytest.fixture
def with_sendmail(trained, sendmail):
    Path("/etc/mail").mkdir(exist_ok=True)
    hidden = Path("/usr/sbin/postconf").rename("/usr/sbin/postconf.hidden")
    yield SendmailHost(trained, sendmail)
    hidden.rename("/usr/sbin/postconf")
    Path("/etc/mail/sendmail.cf").unlink(missing_ok=True)


@pytest.mark.parametrize(
    "breakage",
    [
        "postconf -e receive_override_options=no_address_mappings,no_milters",
        "postconf -P smtp/inet/receive_override_options=no_milters",
        "postconf -P smtp/inet/smtpd_milters=",
        "postconf -e 'other={ inet:127.0.0.1:1, default_action=accept }'; "
        "postconf -P 'smtp/inet/smtpd_milters=$other'",
        "postconf -P smtp/inet/smtpd_proxy_filter=127.0.0.1:PORT BACK/smtpd_milters=",
        "postconf -e smtpd_proxy_filter=127.0.0.1:PORT; postconf -P BACK/smtpd_proxy_filter= "
        "BACK/receive_override_options=no_unknown_recipient_checks,no_milters",
    ],
)
def test_settings_that_keep_postfixs_mail_from_the_filter(with_postfix, breakage):
    host = with_postfix
    host.run(breakage.replace("PORT", str(host.return_port)).replace("BACK", host.way_back))
    assert not host.scores_mail()
    host.run(
        host.finding("FAULT +postfix: (?:smtp/inet does not pass mail|at smtp/inet, no mail is scored)")[0]
    )
    assert host.scores_mail()
    assert host.grades() <= NOTHING_WRONG


def test_a_public_port_is_not_taken_for_the_way_back_from_a_proxy(with_postfix):
    host = with_postfix
    host.run("postconf -M '2525/inet = 2525 inet n - n - - smtpd'")
    host.run(f"postconf -P smtp/inet/smtpd_proxy_filter=127.0.0.1:{host.return_port}")
    host.run(f"postconf -P {host.way_back}/smtpd_milters=")
    assert host.way_back in host.finding("FAULT +postfix: at smtp/inet, no mail is scored")[0]


def test_a_milter_map_that_postmap_cannot_open(with_postfix):
    with_postfix.run("postconf -e smtpd_milter_maps=hash:/none/map")
    with_postfix.finding(
        "warning +postfix: smtpd_milter_maps has hash:/none/map, which cannot be listed", os.EX_OK
    )


def test_a_proxy_filter_that_is_trusted(with_postfix):
    host = with_postfix
    host.run(f"postconf -P smtp/inet/smtpd_proxy_filter=127.0.0.1:{host.return_port}")
    host.add_settings(["trusted_networks: [127.0.0.0/8]"])
    assert not host.scores_mail()
    assert "trusted_networks" in host.finding("FAULT +postfix: .* from the proxy, which is trusted")[0]


@pytest.mark.parametrize(
    "kind, rules, setter",
    [
        ("cidr", "# All\n0.0.0.0/0\n  DISABLE", "postconf -e '{}'"),
        ("cidr", "0.0.0.0/0 inet:127.0.0.1:1", "postconf -P 'smtp/inet/{}'"),
        ("regexp", "if /./\n/^[0-9]/ disable\nendif", "postconf -e '{}'"),
    ],
)
def test_milter_maps_that_leave_the_filter_out_for_everyone(with_postfix, kind, rules, setter):
    host = with_postfix
    host.use_map(kind, rules, setter)
    assert not host.scores_mail()
    _, [line] = host.finding("FAULT +postfix: at smtp/inet, mail from .* smtpd_milter_maps")
    assert ("inet:127.0.0.1:1 " in line) == ("inet:" in rules)
    host.use_map(kind, line, setter)
    assert host.scores_mail()
    host.run("postconf -e smtpd_milters=")
    assert host.scores_mail()
    assert host.grades() <= NOTHING_WRONG


@pytest.mark.parametrize("table", ["static:DISABLE", "cidr:{ {0.0.0.0/0 DISABLE} }", "randmap:{DISABLE}"])
def test_milter_maps_with_no_file(with_postfix, table):
    with_postfix.run(f"postconf -e 'smtpd_milter_maps = {table}'")
    assert not with_postfix.scores_mail()
    with_postfix.finding("FAULT +postfix: at smtp/inet, mail from .* gives DISABLE")


@pytest.mark.parametrize("kind", ["cidr", "hash"])
def test_milter_maps_that_leave_the_filter_out_for_some(with_postfix, kind):
    host = with_postfix
    host.use_map(kind, "127.0.0.1 DISABLE\n198.51.100.7 DISABLE")
    assert not host.scores_mail()
    host.finding("FAULT +postfix: at smtp/inet, mail from 198.51.100.7 is not scored")
    host.add_settings(["trusted_networks: [198.51.100.0/24]"])
    fix, [line] = host.finding("warning +postfix: at smtp/inet, mail from 127.0.0.1 is not scored", os.EX_OK)
    assert ("postmap" in fix) == (kind == "hash")
    host.use_map(kind, f"{line}\n198.51.100.7 DISABLE")
    assert host.scores_mail()
    assert host.grades() <= NOTHING_WRONG


@pytest.mark.parametrize(
    "setting, finding",
    [
        (
            "milter_header_checks = regexp:{ {/^x-spam/ IGNORE} }",
            "milter_header_checks drops the header X-Spam",
        ),
        ("smtpd_milters = inet:[::1]:PORT", "smtp/inet cannot connect to .*, since inet_protocols is ipv4"),
    ],
)
def test_other_settings_that_lose_the_verdict(with_postfix, setting, finding):
    host, port = with_postfix, with_postfix.site.address[1]
    if "PORT" in setting:
        host.daemon.stop()
        host.site.configure(listen=f"inet:[::1]:{port}").serve()
    host.run(f"postconf -e '{setting.replace('PORT', str(port))}'")
    assert not host.scores_mail()
    host.finding(f"FAULT +postfix: {finding}")


def test_postfixs_oldest_protocol_still_scores(with_postfix):
    with_postfix.run("postconf -e milter_protocol=2")
    assert with_postfix.scores_mail()


def test_a_sendmail_daemon_with_filters_of_its_own(with_sendmail):
    host = with_sendmail
    filters = host.filter_line("dkim", "inet:1@127.0.0.1"), host.ours
    for own in "", "dkim":
        host.start(*filters, daemon=f"DAEMON_OPTIONS(`Name=MTA, InputMailFilters={own}, Addr=127.0.0.1')")
        assert not host.scores_mail()
        _, [line] = host.finding("FAULT +sendmail: .* the InputMailFilters of daemon MTA leave out nbmilter")
        host.start(*filters, daemon=line)
        assert host.scores_mail()
        assert host.grades() <= NOTHING_WRONG
    assert "InputMailFilters=dkim;nbmilter" in line

    host.start(*(each.removeprefix("INPUT_") for each in filters), daemon=line)
    assert host.scores_mail()
    assert host.grades() <= NOTHING_WRONG


def test_a_list_of_sendmails_filters_that_leaves_it_out(with_sendmail):
    host = with_sendmail
    lines = (
        host.ours,
        host.filter_line("dkim", "inet:1@127.0.0.1"),
        "define(`confINPUT_MAIL_FILTERS', `dkim')",
    )
    host.start(*lines)
    assert not host.scores_mail()
    host.start(*lines, *host.finding("FAULT +sendmail: .* InputMailFilters leaves out nbmilter")[1])
    assert host.scores_mail()


def test_sendmail_over_tcp_is_advised_to_use_the_unix_socket(with_sendmail):
    host = with_sendmail
    host.start(host.ours)
    socket = re.search(r"S=(\S+)", host.finding("advice +sendmail: over TCP", os.EX_OK)[0])[1]
    host.daemon.stop()
    # As the unit has them.
    folder = owned_folder(Path(socket.removeprefix("unix:")).parent, "nbmilter", 0o755)
    subprocess.run(["chown", "-R", "nbmilter:", host.site.state], check=True)
    daemon = host.site.configure(listen=socket).serve(user="nbmilter")
    host.start(host.filter_line("nbmilter", socket))
    assert host.scores_mail()
    assert "TCP" not in host.doctor()
    daemon.stop()
    folder.rmdir()


def test_the_quick_start_beside_rspamd(with_postfix):
    host = with_postfix
    with other_filter(AsMilter, RSPAMD_PORT):
        host.run(f"postconf -e smtpd_milters=inet:localhost:{RSPAMD_PORT}")
        host.finding("FAULT +postfix: nbmilter erases the verdict of rspamd")
        host.run(host.finding("FAULT +postfix: smtp/inet does not pass mail")[0])
        assert THEIR_VERDICT not in host.mta.deliver(HAM)
        host.add_settings(host.finding("FAULT +postfix: nbmilter erases the verdict of rspamd")[1])
        stored = host.mta.deliver(b"X-Nbmilter-Flag: YES\n" + HAM)
    assert THEIR_VERDICT in stored and b"X-Nbmilter: No" in stored and b"X-Nbmilter-Flag" not in stored
    assert "FAULT" not in host.doctor()


@pytest.mark.parametrize("is_ahead", [True, False], ids=["ahead", "behind"])
def test_sendmail_beside_spamass_milter(with_sendmail, is_ahead):
    host = with_sendmail
    with other_filter(AsMilter) as port:
        lines = [host.filter_line("spamassassin", f"inet:{port}@127.0.0.1"), host.ours]
        host.start(*(lines if is_ahead else reversed(lines)))
        stored = host.mta.deliver(HAM)
        assert b"X-Spam: No" in stored and (THEIR_VERDICT in stored) != is_ahead
        finding = "nbmilter erases the verdict of SpamAssassin" if is_ahead else "SpamAssassin .* comes after"
        host.assert_clash_is_mended(f"FAULT +sendmail: {finding}")


@pytest.mark.parametrize(
    "wiring, is_ahead",
    [
        ("smtp/inet/content_filter=scan:[127.0.0.1]:10024 BACK/receive_override_options=no_milters", False),
        ("smtp/inet/smtpd_proxy_filter=127.0.0.1:10024", True),
    ],
)
def test_postfix_beside_amavis(with_postfix, wiring, is_ahead):
    host = with_postfix
    with other_filter(as_relay_to(host.return_port), AMAVIS_PORT):
        host.run("postconf -P " + wiring.replace("BACK", host.way_back))
        stored = host.mta.deliver(HAM)
        assert b"X-Spam: No" in stored and (THEIR_VERDICT in stored) != is_ahead
        finding = "nbmilter erases the verdict of amavis" if is_ahead else "amavis .* comes after"
        host.assert_clash_is_mended(f"FAULT +postfix: {finding}")


def test_mail_that_comes_back_from_a_content_filter_is_not_to_be_scored_again(with_postfix):
    host = with_postfix
    with other_filter(as_relay_to(host.return_port), AMAVIS_PORT):
        host.run(f"postconf -P smtp/inet/content_filter=scan:[127.0.0.1]:{AMAVIS_PORT}")
        assert THEIR_VERDICT not in host.mta.deliver(HAM)
        host.daemon.wait_for_log(" message ", 2)
        host.finding("FAULT +postfix: nbmilter erases the verdict of amavis")
        signer = "{inet:127.0.0.1:1,default_action=accept}"
        host.run(f"postconf -P '{host.way_back}/smtpd_milters={host.ours},{signer}'")
        fix, _ = host.finding("warning +postfix: .* that mail is scored again")
        assert f"smtpd_milters={signer}'" in fix
        host.run(fix)
        host.assert_clash_is_mended("FAULT +postfix: amavis .* comes after")


def test_the_sites_own_networks_are_offered_for_trust(with_postfix):
    host = with_postfix
    host.add_settings(["trusted_networks: [198.51.100.0/24]"])
    host.run(
        "postconf -e 'mynetworks = 127.0.0.0/8 [::1]/128 192.0.2.0/24, 198.51.100.7 [2001:db8::]/32 a.test'"
    )
    _, lines = host.finding("advice +postfix: mail from clients in mynetworks", os.EX_OK)
    assert lines == ['trusted_networks: ["192.0.2.0/24", "2001:db8::/32", "198.51.100.0/24"]']
    host.add_settings(lines)
    assert "mynetworks" not in host.doctor()


def test_an_amavis_that_looks_only_for_viruses(with_postfix):
    with_postfix.run(f"postconf -e content_filter=scan:[127.0.0.1]:{AMAVIS_PORT}")
    with_postfix.run(f"postconf -P {with_postfix.way_back}/smtpd_milters=")
    mode = Path("/etc/amavis/conf.d/15-content_filter_mode")
    mode.parent.mkdir(parents=True, exist_ok=True)
    mode.write_text("#@bypass_spam_checks_maps = (\n")
    assert with_postfix.grades() <= NOTHING_WRONG
    mode.write_text("@bypass_spam_checks_maps = (\n")
    with_postfix.finding("FAULT +postfix: .*amavis")
    shutil.rmtree("/etc/amavis")


def wait_for_removed(site, **counts):
    wait_for(lambda: site.status()["removed_verdicts"] == counts, f"the counts {counts}")


def test_a_filter_that_only_its_removed_verdicts_give_away(with_postfix):
    host = with_postfix
    with other_filter(AsMilter) as port:
        host.run(f"postconf -e 'smtpd_milters = inet:127.0.0.1:{port} {host.ours}'")
        for count in 1, 2, 3:
            assert host.grades() <= NOTHING_WRONG
            assert THEIR_VERDICT not in host.mta.deliver(HAM)
            wait_for_removed(host.site, messages=count, spam=count, other=0)
        host.assert_clash_is_mended(f"FAULT +postfix: nbmilter removed .* those of inet:127.0.0.1:{port}")
    wait_for(lambda: not (host.site.state / "removed-verdicts").exists(), "the old names' counts to go")


def test_removed_verdicts_are_counted(with_postfix):
    host, site, port = with_postfix, with_postfix.site, free_port()
    host.daemon.stop()
    daemon = site.configure(metrics_port=port, reject_threshold=0.99, history_days="off").serve()
    assert site.send(b"X-Spam: Yes\n" + SPAM).action == "reject"
    site.send(b"X-Nbmilter-Arrival: yes\n" + HAM)
    site.send(b"X-Spam-Status: No, score=0.1\n" + HAM)
    site.send(b"x-spam-flag: YES\nX-Spam: No\n" + HAM, user="ann")
    lines = daemon.wait_for_log(" message ", 4)
    assert [re.findall(r"removed_verdict=(\w+)", line) for line in lines] == [[], [], ["other"], ["spam"]]
    for _ in range(2):
        site.send(b"X-Spam: Yes\n" + HAM)
    daemon.wait_for_log("warning removed verdicts from 4 of the last 6 messages, of which 3 said spam")
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics") as page:
        metrics = page.read().decode()
    assert re.findall(r'(?m)^nbmilter_removed_verdicts_total{verdict="\w+"} (\d+)', metrics) in (
        ["1", "3"],
        ["3", "1"],
    )
    assert re.search("Removed +verdicts from 4 of .* doctor", site.run("status").stdout)
    assert "gateway" in host.finding("warning +postfix: nbmilter removed", os.EX_OK)[0]

    daemon.stop()
    site.serve()
    with site.connect() as milter:
        for _ in range(999):
            milter.send(HAM)
    wait_for_removed(site, messages=1000, spam=1, other=0)
    assert host.grades() <= NOTHING_WRONG
