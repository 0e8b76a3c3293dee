import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from harness import packages, sandbox

from . import accuracy, commands, corpus, forgery, growth, history, hosts, peers, speed

SECTIONS = {
    "accuracy": accuracy.accuracy,
    "disguises": accuracy.disguises,
    "forgery": forgery.forgery,
    "speed": speed.speed,
    "latency": speed.latency,
    "commands": commands.commands,
    "hosts": hosts.hosts,
    "training": growth.training,
    "memory": growth.memory,
    "history": history.history,
}
SLOW = ("training", "memory", "history")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run bench", description="Prints a Markdown table for each section.")
    names = f"all, or any of {', '.join(SECTIONS)} (default: all but {', '.join(SLOW)})"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=names)
    parser.add_argument("--scale", type=float, default=1, help="use this share of the mail, from 0.1 to 1")
    parser.add_argument(
        "--mail",
        nargs=2,
        type=Path,
        metavar=("LEARNED", "JUDGED"),
        help='for speed and latency: your own mail, as two lists of "ham PATH" and "spam PATH" lines',
    )
    arguments = parser.parse_args()
    if arguments.mail and not set() < set(arguments.sections) <= {"speed", "latency"}:
        parser.error("--mail goes with the sections speed and latency")
    if unknown := set(arguments.sections) - {*SECTIONS, "all"}:
        parser.error(f"no section {', '.join(unknown)}; choose {names}")
    if not 0.1 <= arguments.scale <= 1:
        parser.error("--scale must be from 0.1 to 1")
    if "all" in arguments.sections:
        arguments.sections = list(SECTIONS)
    arguments.sections = arguments.sections or [name for name in SECTIONS if name not in SLOW]
    return arguments


def main() -> None:
    arguments = parse_arguments()
    archive = corpus.download()
    sandbox.enter(packages.unpacked(packages.SERVERS), packages.unpacked(peers.PACKAGES))
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{os.cpu_count()} cores of {processor[1] if processor else os.uname().machine}\n", flush=True)
    # On a disk, unlike the sandbox's own scratch folder, so that fsync costs what it does in use.
    with tempfile.TemporaryDirectory(prefix="nbmilter-bench-", dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        tempfile.tempdir = folder
        mail = corpus.Corpus(archive, Path(folder, "corpus"), arguments.scale)
        if arguments.mail:
            mail.mixed = corpus.Split(*map(corpus.read_index, arguments.mail))
        for name in arguments.sections:
            print(f"Measuring {name}", file=sys.stderr)
            heading, *rows = SECTIONS[name](mail)
            lines = (f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
            print(f"### {name.capitalize()}\n", *lines, "", sep="\n", flush=True)


main()
