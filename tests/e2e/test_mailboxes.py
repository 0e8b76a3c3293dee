"""What the unit tests of the reader cannot reach: standard input, permissions and memory."""

import gzip
import os
import resource

import pytest
from demo import made_up


def test_standard_input_may_be_a_gzipped_mbox(trained):
    messages = made_up.ham(40, seed=1)
    mbox = made_up.write_mbox(trained.dir / "mbox", messages)
    results = trained.json("classify", stdin=gzip.compress(mbox.read_bytes()))
    assert [row["source"] for row in results] == [f"-:{number}" for number in range(1, 41)]
    files = trained.json("classify", made_up.write_folder(trained.dir / "files", messages))
    assert [row["score"] for row in results] == [row["score"] for row in files]


def test_what_cannot_be_read_is_named_and_the_rest_is_scored(site):
    folder = made_up.write_folder(site.dir / "mail", made_up.ham(2))
    (folder / "000000.eml").chmod(0)
    (folder / "private").mkdir(0)
    (folder / "notes.txt").write_text("Not mail.\n")
    done = site.run("classify", folder, user="nbmilter", status=66)
    assert f"cannot read {folder}/000000.eml: Permission denied" in done.stderr
    assert f"cannot list {folder}/private: Permission denied" in done.stderr
    assert "skipped 1 file" in done.stderr
    assert "000001.eml" in done.stdout


@pytest.mark.unsanitized
def test_a_large_mbox_takes_little_memory(site):
    attachment = made_up.message(("A" * 76 + "\n") * 650_000, Content_Type="application/pdf")
    mbox = made_up.write_mbox(site.dir / "mbox", [made_up.message("word " * 2000)] * 10_000 + [attachment])

    def limit_memory():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        resource.setrlimit(resource.RLIMIT_DATA, (40 << 20, 40 << 20))

    assert len(site.json("classify", mbox, preexec_fn=limit_memory)) == 10_001
