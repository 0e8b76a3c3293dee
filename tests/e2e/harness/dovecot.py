"""A private Dovecot with IMAP and LMTP. Every user exists, any password works, and mail belongs to vmail."""

import base64
import imaplib
import re
from pathlib import Path

from .packages import CODENAME
from .process import Server, free_port, owned_folder
from .waiting import DEADLINE, T, wait_for

VERSION = {"bookworm": "2.3", "trixie": "2.4"}[CODENAME]


def by_version(for_2_3: T, for_2_4: T) -> T:
    """Dovecot 2.4 changed the language of its configuration."""
    return for_2_3 if VERSION == "2.3" else for_2_4


def _on_the_wire(folder: str) -> str:
    """A folder's name, quoted and in IMAP's modified UTF-7."""

    def encoded(run: re.Match[str]) -> str:
        return "&" + base64.b64encode(run[0].encode("utf-16-be"), b"+,").decode().rstrip("=") + "-"

    return '"' + re.sub("[^ -~]+", encoded, folder.replace("&", "&-")) + '"'


class Dovecot(Server):
    """`config` is appended to dovecot.conf, where it can switch on Sieve, IMAPSieve and extprograms."""

    def __init__(self, config: str = "") -> None:
        super().__init__()
        self.port = free_port()
        self.lmtp = self.dir / "run/lmtp"
        self.mail_root = owned_folder(self.dir / "vmail", "vmail")
        self.config = self.dir / "dovecot.conf"
        self.config.write_text(self._base_config() + config)
        self.launch(["dovecot", "-F", "-c", self.config], lambda: self.imap("probe").logout())

    def imap(self, user: str = "user@example.test") -> imaplib.IMAP4:
        session = imaplib.IMAP4("127.0.0.1", self.port, DEADLINE)
        session.login(user, "password")
        return session

    def maildir(self, user: str = "user@example.test", folder: str = "INBOX") -> Path:
        return self.mail_root / user / "Maildir" / ("" if folder == "INBOX" else f".{folder}")

    def stored(self, count: int = 0, user: str = "user@example.test", folder: str = "INBOX") -> list[bytes]:
        """Waits until the folder holds `count` messages, and returns all that it holds, oldest first."""

        def files() -> list[Path]:
            return [path for part in ("cur", "new") for path in (self.maildir(user, folder) / part).glob("*")]

        wait_for(lambda: len(files()) >= count, f"{count} messages in {folder}")
        return [path.read_bytes() for path in sorted(files(), key=lambda path: path.name)]

    def move(self, source: str, target: str, user: str = "user@example.test", messages: str = "*") -> None:
        """Moves messages over IMAP, by default the newest."""
        with self.imap(user) as session:
            session.create(_on_the_wire(target))
            session.select(_on_the_wire(source))
            status, reply = session.uid("MOVE", messages, _on_the_wire(target))
            assert status == "OK", reply

    def append(self, folder: str, *messages: bytes, flags: str = "", user: str = "user@example.test") -> None:
        with self.imap(user) as session:
            session.create(_on_the_wire(folder))
            for message in messages:
                reply = session.append(_on_the_wire(folder), f"({flags})", "", message)
                assert reply[0] == "OK", reply

    def flag(self, folder: str, change: str) -> set[str]:
        """Changes the newest message as in "+FLAGS ($Junk)", and returns the flags that it then has."""
        with self.imap() as session:
            session.select(_on_the_wire(folder))
            status, reply = session.uid("STORE", "*", change)
            assert status == "OK", reply
            fetched = session.uid("FETCH", "*", "FLAGS")[1][-1]
            return {flag.decode() for flag in imaplib.ParseFlags(fetched)} - {"\\Recent"}

    def _base_config(self) -> str:
        for_2_3 = f"""\
disable_plaintext_auth = no
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = nopassword=y
}}
userdb {{
  driver = static
  args = uid=vmail gid=vmail home={self.mail_root}/%u allow_all_users=yes
}}
"""
        for_2_4 = f"""\
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
auth_allow_cleartext = yes
mail_driver = maildir
mail_path = ~/Maildir
passdb static {{
  fields {{
    nopassword = yes
  }}
}}
userdb static {{
  allow_all_users = yes
  fields {{
    uid = vmail
    gid = vmail
    home = {self.mail_root}/%{{user}}
  }}
}}
"""
        return f"""\
{by_version(for_2_3, for_2_4)}
base_dir = {self.dir}/run
state_dir = {self.dir}/state
log_path = {self.log_file}
listen = 127.0.0.1
protocols = imap lmtp
ssl = no
first_valid_uid = 1
postmaster_address = postmaster@example.test
service imap-login {{
  inet_listener imap {{
    port = {self.port}
  }}
}}
namespace inbox {{
  inbox = yes
  mailbox Junk {{
    special_use = \\Junk
    auto = create
  }}
  mailbox Trash {{
    special_use = \\Trash
    auto = create
  }}
}}
"""
