"""Most of a short command's time goes to loading libraries, so it must load only those that it uses."""

import re

from demo import made_up

UNNEEDED = "archive civetweb crypto curl pq spdlog ssl stemmer systemd".split()


def test_classify_loads_no_library_that_only_other_commands_need(trained, monkeypatch):
    monkeypatch.setenv("LD_DEBUG", "files")
    printed = trained.run("classify", stdin=made_up.spam(1, seed=7)[0]).stderr
    loaded = re.findall(r"file=lib([\w+-]+)\.so", printed)
    assert "icuuc" in loaded
    assert [library for library in UNNEEDED if library in loaded] == []
