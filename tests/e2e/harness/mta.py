"""Private Postfix and Sendmail. Each takes mail for example.test on loopback and delivers it to files."""

import os
import re
import shutil
import smtplib
import subprocess
from collections.abc import Sequence
from pathlib import Path

from demo.milter import Address, connect

from .process import Server, free_port, owned_folder
from .sandbox import HOST_NAME
from .waiting import DEADLINE, wait_for

SENDER = "sender@example.org"
RECIPIENTS = ("user@example.test",)


class Mta(Server):
    def __init__(self) -> None:
        super().__init__()
        self.port = free_port()
        self.inbox = owned_folder(self.dir / "mail", "vmail", 0o755) / "new"

    def smtp(self, client: str = "127.0.0.1") -> smtplib.SMTP:
        """A session from `client`, which may be any address in 127.0.0.0/8."""
        return smtplib.SMTP("127.0.0.1", self.port, "client.example.org", DEADLINE, (client, 0))

    def send(
        self,
        message: bytes,
        sender: str = SENDER,
        recipients: Sequence[str] = RECIPIENTS,
        session: smtplib.SMTP | None = None,
    ) -> tuple[int, str]:
        """Returns the SMTP reply that settled the message."""
        if session is None:
            with self.smtp() as own:
                return self.send(message, sender, recipients, own)
        session.ehlo_or_helo_if_needed()
        code, text = session.mail(sender)
        for recipient in recipients:
            if code == 250:
                code, text = session.rcpt(recipient)
        if code == 250:
            code, text = session.data(re.sub(rb"\r?\n", b"\r\n", message))
        else:
            session.rset()
        return code, text.decode(errors="replace")

    def delivered(self, count: int = 0) -> list[bytes]:
        """Waits for `count` deliveries, and returns all so far, oldest first."""
        wait_for(lambda: len(list(self.inbox.glob("*"))) >= count, f"{count} deliveries")
        files = sorted(self.inbox.glob("*"), key=lambda path: path.stat().st_mtime_ns)
        return [path.read_bytes() for path in files]

    def deliver(self, message: bytes, sender: str = SENDER, recipients: Sequence[str] = RECIPIENTS) -> bytes:
        """Sends a message that must be accepted, and returns it as it was stored."""
        before = len(self.delivered())
        code, text = self.send(message, sender, recipients)
        assert code == 250, f"{code} {text}"
        return self.delivered(before + len(recipients))[-1]

    def _start(self, command: Sequence[str | Path]) -> None:
        self.launch(command, lambda: connect(("127.0.0.1", self.port)).close())


class Postfix(Mta):
    """Filters through `milter`, an address or Postfix's own words for one, and defers mail if it is down.

    `settings` go into main.cf. With `chroot`, name a unix socket by its path inside `queue`, as text.
    """

    def __init__(
        self, milter: Address | str = "", chroot: bool = False, lmtp: Path | None = None, **settings: object
    ) -> None:
        super().__init__()
        self.etc, self.queue = self.dir / "etc", self.dir / "queue"
        if not isinstance(milter, str):
            milter = f"unix:{milter}" if isinstance(milter, Path) else "inet:{}:{}".format(*milter)
        self._make_queue()
        self.etc.mkdir()
        self._write("master.cf", self._services("y" if chroot else "n"))
        self.settings: dict[str, object] = {
            "compatibility_level": "3.6",
            "queue_directory": self.queue,
            "data_directory": owned_folder(self.dir / "data", "postfix"),
            "maillog_file": self.log_file,
            "maillog_file_prefixes": self.dir,
            "myhostname": HOST_NAME,
            "mydestination": "",
            "inet_interfaces": "127.0.0.1",
            "inet_protocols": "ipv4",
            "mynetworks": "127.0.0.0/8",
            "smtpd_authorized_xclient_hosts": "127.0.0.1",
            "smtpd_peername_lookup": "no",
            "alias_maps": "",
            "in_flow_delay": 0,
            "message_size_limit": 60 << 20,
            "mailbox_size_limit": 0,
            "virtual_mailbox_limit": 0,
            "default_transport": "discard:",
            "virtual_transport": f"lmtp:unix:{lmtp}" if lmtp else "virtual",
            "virtual_mailbox_domains": "example.test other.test",
            "virtual_mailbox_base": self.dir,
            "virtual_mailbox_maps": "static:mail/",
            "virtual_minimum_uid": 1,
            "virtual_uid_maps": f"static:{self.inbox.parent.stat().st_uid}",
            "virtual_gid_maps": f"static:{self.inbox.parent.stat().st_gid}",
            "smtpd_milters": milter,
            "non_smtpd_milters": milter,
            "milter_default_action": "tempfail",
        }
        self.configure(**settings)
        self._start(["/usr/lib/postfix/sbin/master", "-c", self.etc])

    @property
    def environment(self) -> dict[str, str]:
        """Makes postconf and the other tools see this instance."""
        return {**os.environ, "MAIL_CONFIG": str(self.etc)}

    def configure(self, **settings: object) -> None:
        """Rewrites main.cf, which processes that already run do not read again."""
        self.settings.update(settings)
        self._write("main.cf", "".join(f"{key} = {value}\n" for key, value in self.settings.items()))

    def submit(self, message: bytes, sender: str = SENDER, recipients: Sequence[str] = RECIPIENTS) -> None:
        """Posts a message as a local program does: through pickup and non_smtpd_milters."""
        command = ["sendmail", "-i", "-f", sender, *recipients]
        subprocess.run(command, input=message, env=self.environment, check=True)

    def held(self) -> list[bytes]:
        """The messages in quarantine."""
        files = (path for path in (self.queue / "hold").rglob("*") if path.is_file())
        return [subprocess.check_output(["postcat", "-bh", path], env=self.environment) for path in files]

    def _write(self, name: str, text: str) -> None:
        (self.etc / name).write_text(text)
        # Postfix waits for a file that was changed within the last seconds.
        os.utime(self.etc / name, (0, 0))

    def _make_queue(self) -> None:
        (self.queue / "pid").mkdir(parents=True)
        for name in "active bounce corrupt defer deferred flush hold incoming private saved trace".split():
            owned_folder(self.queue / name, "postfix")
        owned_folder(self.queue / "maildrop", "postfix", 0o1730, "postdrop")
        owned_folder(self.queue / "public", "postfix", 0o710, "postdrop")
        (self.queue / "etc").mkdir()
        for name in ("hosts", "nsswitch.conf", "services"):
            shutil.copy(f"/etc/{name}", self.queue / "etc")

    def _services(self, chroot: str) -> str:
        return f"""\
127.0.0.1:{self.port} inet n - {chroot} - - smtpd
pickup   unix n - {chroot} 1   1 pickup
cleanup  unix n - {chroot} -   0 cleanup
rewrite  unix - - {chroot} -   - trivial-rewrite
qmgr     unix n - n 300 1 qmgr
bounce   unix - - n -   0 bounce
defer    unix - - n -   0 bounce
trace    unix - - n -   0 bounce
showq    unix n - n -   - showq
flush    unix n - n -   0 flush
proxymap unix - - n -   - proxymap
anvil    unix - - n -   1 anvil
scache   unix - - n -   1 scache
retry    unix - - n -   - error
discard  unix - - n -   - discard
lmtp     unix - - n -   - lmtp
virtual  unix - n n -   - virtual
postlog  unix-dgram n - n - 1 postlogd
"""


class Sendmail(Mta):
    """Filters through `milter`, an address or a whole INPUT_MAIL_FILTER line. `lines` go into sendmail.mc."""

    def __init__(self, milter: Address | str, *lines: str) -> None:
        super().__init__()
        if not isinstance(milter, str):
            socket = f"unix:{milter}" if isinstance(milter, Path) else "inet:{1}@{0}".format(*milter)
            milter = f"INPUT_MAIL_FILTER(`nbmilter', `S={socket}, F=T, T=C:1m;S:1m;R:1m;E:1m')"
        self.queue = owned_folder(self.dir / "queue", "root")
        owned_folder(self.inbox, "vmail", 0o755)
        mailer = self.dir / "deliver"
        mailer.write_text(f'#!/bin/sh\ncd {self.inbox} && cat > "../$$" && mv "../$$" .\n')
        mailer.chmod(0o755)
        (self.dir / "switch").write_text("hosts files\naliases files\n")
        macros = "/usr/share/sendmail/cf/"
        source = self._source("\n".join([milter, *lines]), mailer)
        config = self.dir / "sendmail.cf"
        config.write_bytes(
            subprocess.check_output(
                ["m4", f"-D_CF_DIR_={macros}", f"{macros}m4/cf.m4", "-"], input=source.encode()
            )
        )
        self._start(["/usr/libexec/sendmail/sendmail", "-C", config, "-bD"])

    def held(self) -> list[bytes]:
        """The queue files of the messages in quarantine, which hold their headers."""
        return [path.read_bytes() for path in self.queue.glob("hf*")]

    def _source(self, extra: str, mailer: Path) -> str:
        # The one working mailer writes to a file, so nothing can leave.
        return f"""\
OSTYPE(`linux')
define(`confDOMAIN_NAME', `{HOST_NAME}')
define(`QUEUE_DIR', `{self.queue}')
define(`confPID_FILE', `{self.dir}/pid')
define(`confSERVICE_SWITCH_FILE', `{self.dir}/switch')
define(`confDEF_USER_ID', `vmail:vmail')
define(`confFORWARD_PATH', `')
define(`confDONT_PROBE_INTERFACES', `True')
define(`confDONT_BLAME_SENDMAIL', `TrustStickyBit')
define(`confTO_IDENT', `0')
define(`confQUEUE_LA', `1000')
define(`confREFUSE_LA', `1000')
undefine(`ALIAS_FILE')
undefine(`STATUS_FILE')
FEATURE(`no_default_msa')
FEATURE(`nocanonify')
FEATURE(`accept_unresolvable_domains')
FEATURE(`promiscuous_relay')
DAEMON_OPTIONS(`Family=inet, Addr=127.0.0.1, Port={self.port}, M=S')
{extra}
MAILER_DEFINITIONS
Mlocal, P=/bin/false, F=lsDFM, A=false
Mprog, P=/bin/false, F=lsDFM, A=false
Mfile, P={mailer}, F=DFMn8, A=deliver $u
LOCAL_RULE_0
R$+\t$#file $@ localhost $: $1
"""
