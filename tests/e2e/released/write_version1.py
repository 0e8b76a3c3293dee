"""Writes version1.tar.xz: what 0.1.0 stores of some made-up mail. Set NBMILTER to that release's program."""

import email.message
import subprocess
import tarfile
from pathlib import Path

from demo import made_up
from harness import packages, sandbox
from harness.postgresql import PROGRAMS, PostgreSQL
from harness.site import Site


def with_attachments(text: str, csv_rows: int) -> bytes:
    mail = email.message.EmailMessage()
    mail["From"], mail["Subject"], mail["Message-ID"] = "a@example.org", text, f"<{csv_rows}@example.org>"
    mail.set_content(text)
    mail.add_attachment("name,salary\n" * csv_rows, subtype="csv", filename="pay.csv")
    mail.add_attachment(b"%PDF" * 100, maintype="application", subtype="pdf", filename="a.pdf")
    mail.add_attachment(b"<p>lure", maintype="application", subtype="octet-stream", filename="a.html")
    return mail.as_bytes()


def awkward(seed: int) -> list[bytes]:
    """Forms of which 0.1.0 made another excerpt than later releases do."""
    plain = made_up.ham(3, seed)
    stamp = b"Mon, 4 Jan 2027 10:00:00 +0000"
    sendmail = b"Received: from c by mx (8.17.1/8.17.1) with ESMTP id 704Gr8; %s\nDate: %s\n" % (stamp, stamp)
    return [
        b"Received: from by (c [192.0.2.7]) by mx (Postfix) id 1\n" + plain[0],
        b"X-Nbmilter-Limits: depth\nX-YMailISG: abc\n" + plain[1],
        plain[2].replace(b"Subject: ", b"Subject: SPAM: "),
        sendmail + made_up.message(f"no date {seed}", Message_Id="<202701041000.704Gr8@mx>"),
        with_attachments("attachments", seed),
    ]


def fill(site: Site, mail: Path) -> None:
    site.run("train", "--ham", mail / "ham", mail / "forgotten", "--spam", mail / "spam")
    site.run("forget", mail / "forgotten")
    site.run("train", "--force")
    site.run("learn", "--spam", "--user", "ann", mail / "reported")
    site.run("train", "--force", "--mail-root", mail / "vmail")
    site.run("learn", "--ham", "--user", "bob", mail / "reported/000000.eml")


def main() -> None:
    archive = Path(__file__).resolve().with_name("version1.tar.xz")
    with open(archive, "wb") as output, Site() as site, Site() as shared, PostgreSQL() as server:
        mail = site.dir / "mail"
        large = [with_attachments("large attachment", 100_000), made_up.message("large text\n" * 110_000)]
        made_up.write_folder(mail / "ham", made_up.ham(30) + awkward(1) + large)
        made_up.write_folder(mail / "spam", made_up.spam(30))
        made_up.write_folder(mail / "forgotten", made_up.ham(2, seed=2) + awkward(3))
        made_up.write_folder(mail / "reported", made_up.spam(3, seed=4))
        made_up.write_folder(mail / "waiting", made_up.spam(2, seed=5) + [with_attachments("waiting", 5)])
        made_up.write_maildir(mail / "vmail/carl/Maildir", made_up.ham(3, seed=6))
        fill(site, mail)
        fill(shared.configure(store=server.uri), mail)
        dump = subprocess.check_output([f"{PROGRAMS}/pg_dump", "--no-owner", "--inserts", server.uri])
        (site.dir / "dump.sql").write_bytes(dump)
        site.configure(store="postgresql:///none?host=/nonexistent")
        site.run("learn", "--spam", "--user", "dora", mail / "waiting")
        with tarfile.open(fileobj=output, mode="w:xz") as tar:
            for name in ("mail", "state", "dump.sql"):
                tar.add(site.dir / name, name)


sandbox.enter(packages.unpacked(packages.SERVERS))
main()
