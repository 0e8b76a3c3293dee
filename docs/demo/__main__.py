import argparse
import contextlib
import email
import email.policy
import json
import mailbox
import os
import signal
import sys
import tempfile
from pathlib import Path

from . import made_up
from .installation import Installation

LABELS = ("ham", "spam")
SAMPLES = 150
UNSEEN = 2
FEWEST = 20 + UNSEEN

Mail = dict[str, list[bytes]]


def say(text: str) -> None:
    print(f"\n== {text}", flush=True)


def train_on_samples(site: Installation) -> Mail:
    say("Train on two small mailboxes of made-up mail")
    ham = made_up.write_mbox(site.dir / "ham.mbox", made_up.ham(SAMPLES))
    spam = made_up.write_mbox(site.dir / "spam.mbox", made_up.spam(SAMPLES))
    site.show("train", "--ham", ham, "--spam", spam)
    folder = Path(__file__).parent / "unseen"
    return {label: [file.read_bytes() for file in sorted(folder.glob(f"{label}-*"))] for label in LABELS}


def train_on_own_mail(site: Installation, ham: list[str], spam: list[str]) -> Mail:
    say("Train on your mail")
    site.show("train", "--ham", *ham, "--spam", *spam)
    status = json.loads(site.ask("status", "--format", "json"))
    if min(status[label] for label in LABELS) < FEWEST:
        sys.exit(f"The demo needs at least {FEWEST} different messages of each class.")
    say(f"Take {UNSEEN} messages of each class out again, so that there is mail the model has not seen")
    site.ask("export", site.dir / "export")
    unseen = {}
    for label in LABELS:
        with contextlib.closing(mailbox.mbox(site.dir / f"export/{label}.mbox", create=False)) as box:
            unseen[label] = [box.get_bytes(key) for key in box.keys()[-UNSEEN:]]
    site.show("forget", made_up.write_folder(site.dir / "unseen", unseen["ham"] + unseen["spam"]))
    site.show("train", "--force")
    return unseen


def send(site: Installation, label: str, message: bytes) -> None:
    outcome = site.send(message)
    subject = str(email.message_from_bytes(message, policy=email.policy.default)["Subject"] or "")
    print(f"\n{label}, with the subject {subject[:70]!r}")
    if outcome.action == "reject":
        print(f"  rejected: {outcome.reply}")
    else:
        print("  tagged:" if outcome.headers["X-Spam"] == "Yes" else "  clean:")
        print(*(f"    {name}: {value}" for name, value in outcome.added), sep="\n")


def show_the_daemon(site: Installation, unseen: Mail) -> None:
    say("Start the daemon, and send it unseen mail over the milter protocol")
    print("$ nbmilter serve &")
    with site.serve() as daemon:
        for label in LABELS:
            for message in unseen[label]:
                send(site, label.capitalize(), message)

        say("Report that mail and retrain. The daemon takes the new model without a restart")
        for label in LABELS:
            site.show(
                "learn", f"--{label}", made_up.write_folder(site.dir / f"reported-{label}", unseen[label])
            )
        site.show("train")
        site.wait_for_log("reloaded")
        send(site, "The last spam again", unseen["spam"][-1])

        say("By default spam is only tagged. Set reject_threshold: 0.9999, reload, and send the test string")
        site.add_setting("reject_threshold: 0.9999")
        print(f"$ kill -HUP {daemon.pid}")
        daemon.send_signal(signal.SIGHUP)
        site.wait_for_log("reloaded", 2)
        send(site, "GTUBE", made_up.message(made_up.GTUBE, "Testing the filter"))

        say("Stop the daemon. This is its log")
    print(site.log.read_text())


def main() -> None:
    parser = argparse.ArgumentParser("./run demo", description="Shows nbmilter at work, in a scratch folder.")
    for label in LABELS:
        about = f"your own {label}: a message, an mbox, a Maildir or a folder"
        parser.add_argument(f"--{label}", nargs="+", action="extend", metavar="PATH", help=about)
    own = parser.parse_args()
    if bool(own.ham) != bool(own.spam):
        parser.error("give both --ham and --spam, or neither")

    with tempfile.TemporaryDirectory(prefix="nbmilter-demo-") as folder:
        site = Installation(Path(os.environ["NBMILTER"]), Path(folder))
        unseen = train_on_own_mail(site, own.ham, own.spam) if own.ham else train_on_samples(site)
        show_the_daemon(site, unseen)
    print("Nothing is left behind. docs/install.md puts nbmilter behind your own MTA.")


main()
