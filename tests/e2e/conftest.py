import contextlib
import os
import shutil
import tempfile

import pytest
from harness import libmilter, packages, sandbox
from harness.dovecot import Dovecot
from harness.mta import Postfix, Sendmail
from harness.opendkim import OpenDkim
from harness.postgresql import PostgreSQL
from harness.process import Server
from harness.site import Site

SANITIZER_REPORTS = sandbox.SCRATCH / "sanitizer-reports"


def pytest_addoption(parser):
    parser.addoption("--upstream-libmilter", action="store_true", help="use it in place of Debian's")


def pytest_configure(config):
    trees = [libmilter.upstream()] if config.option.upstream_libmilter else []
    sandbox.enter(*trees, packages.unpacked(packages.SERVERS), packages.unpacked(packages.VERIFIER))
    tempfile.tempdir = None
    SANITIZER_REPORTS.mkdir()
    SANITIZER_REPORTS.chmod(0o1777)
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        os.environ[name] = f"{os.environ.get(name, '')} log_path={SANITIZER_REPORTS}/report"


@pytest.fixture(scope="session", autouse=True)
def the_chosen_libmilter_is_loaded(pytestconfig):
    if pytestconfig.option.upstream_libmilter:
        with Site() as site:
            assert (
                libmilter.loaded_by(site.serve().pid)
                == (libmilter.upstream() / libmilter.IN_TREE).read_bytes()
            )


@pytest.fixture(autouse=True)
def no_sanitizer_report():
    yield
    reports = ""
    for path in SANITIZER_REPORTS.iterdir():
        reports += path.read_text(errors="replace")
        path.unlink()
    if reports:
        pytest.fail(reports, pytrace=False)


@pytest.fixture
def started():
    """Keeps a site or a server until the test ends, and prints its log for the report of a failure."""

    def print_logs(thing):
        for server in [thing] if isinstance(thing, Server) else thing.daemons:
            print(f"--- {server.dir.name}\n{server.log[-4000:]}")

    def keep(thing):
        stack.enter_context(thing)
        stack.callback(print_logs, thing)
        return thing

    with contextlib.ExitStack() as stack:
        yield keep


@pytest.fixture
def new_site(started):
    return lambda **settings: started(Site(**settings))


@pytest.fixture
def site(new_site):
    """An installation that has learned nothing."""
    return new_site()


@pytest.fixture(scope="session")
def trained_state():
    with Site() as template:
        template.train()
        yield template.state


@pytest.fixture
def trained(new_site, trained_state):
    """An installation that has learned 250 made-up messages of each class, which is enough to reject."""
    site = new_site()
    shutil.copytree(trained_state, site.state, symlinks=True)
    return site


@pytest.fixture
def postfix(started):
    return lambda *arguments, **settings: started(Postfix(*arguments, **settings))


@pytest.fixture
def sendmail(started):
    return lambda *arguments: started(Sendmail(*arguments))


@pytest.fixture(params=["postfix", "sendmail"])
def mta(request):
    """Runs the test once behind each MTA."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def dovecot(started):
    return lambda config="": started(Dovecot(config))


@pytest.fixture
def opendkim(started):
    return lambda *domains, **settings: started(OpenDkim(domains, **settings))


@pytest.fixture
def postgresql(started):
    return started(PostgreSQL())
