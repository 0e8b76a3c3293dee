"""Several daemons on one PostgreSQL store."""

import contextlib
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from demo import made_up
from harness.waiting import wait_for

PROBE = made_up.message()


@pytest.fixture
def hosts(new_site, postgresql):
    return [new_site(store=postgresql.uri) for _ in range(3)]


def await_model(hosts, model):
    for host in hosts:
        wait_for(lambda host=host: host.send(PROBE).status.get("model") == model, f"model {model}")


@contextlib.contextmanager
def load_on(hosts):
    """Keeps mail flowing through each host, and fails if a message gets no score."""
    done = threading.Event()

    def send(host):
        while True:
            outcome = host.send(PROBE)
            assert outcome.action == "accept" and "score" in outcome.status
            if done.wait(0.005):
                return

    with ThreadPoolExecutor(len(hosts)) as pool:
        senders = [pool.submit(send, host) for host in hosts]
        try:
            yield
        finally:
            done.set()
        for sender in senders:
            sender.result()


def kill_while_publishing(postgresql, host):
    """A trigger stalls the transaction just after it has written the new model."""
    postgresql.sql(
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';"
        "CREATE TRIGGER stall AFTER INSERT ON generations EXECUTE FUNCTION stall()"
    )
    training = subprocess.Popen(host.command("train"))
    stalled = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    wait_for(lambda: postgresql.sql(stalled), "the training to publish")
    postgresql.kill()
    assert training.wait() == os.EX_TEMPFAIL


@pytest.mark.threads
def test_no_mail_or_report_is_lost_when_the_server_dies_while_publishing(hosts, postgresql):
    for host in hosts:
        host.serve()
    hosts[0].train(60, 60)
    first = hosts[1].status()["model"]
    await_model(hosts, first)
    reports = made_up.spam(60, seed=1)

    def report(host, mail):
        for message in mail:
            host.run("learn", "--spam", stdin=message)

    with load_on(hosts), ThreadPoolExecutor(2) as pool:
        report(hosts[0], reports[:5])
        reporting = [pool.submit(report, hosts[side], reports[5 + side : 55 : 2]) for side in (0, 1)]
        kill_while_publishing(postgresql, hosts[2])
        report(hosts[1], reports[55:])
        for done in reporting:
            done.result()
        postgresql.start()
        postgresql.sql("DROP TRIGGER stall ON generations")
        assert hosts[2].status()["generations"] == [first]
        wait_for(lambda: hosts[2].status()["spam"] == 120, "the daemons to deliver the reports")

        hosts[2].run("train", "--if-new")
        second = hosts[0].status()["model"]
        assert second != first
        await_model(hosts, second)
        wait_for(lambda: [host["model"] for host in hosts[0].status()["hosts"]] == [second] * 3, "3 hosts")
        hosts[1].run("rollback")
        await_model(hosts, first)


@pytest.mark.threads
def test_a_hung_server_stops_neither_mail_nor_reports(hosts, postgresql):
    trainer, host, _ = hosts
    trainer.train(30, 30)
    model = trainer.status()["model"]
    daemon = host.serve()
    await_model([host], model)
    postgresql.send_signal(signal.SIGSTOP)
    assert "kept on this host" in host.run("learn", "--spam", stdin=PROBE).stderr
    # The next one does not try the server, so has no complaint of it.
    assert host.run("learn", "--spam", stdin=made_up.spam(1, seed=1)[0]).stderr == ""
    assert host.send(PROBE).status["model"] == model
    assert daemon.stop() == 0
    host.serve()
    assert host.send(PROBE).status["model"] == model
    postgresql.send_signal(signal.SIGCONT)
    wait_for(lambda: trainer.status()["spam"] == 32, "the reports")


def test_a_daemon_refuses_a_damaged_model(hosts, postgresql):
    trainer, host, _ = hosts
    trainer.train(30, 30)
    postgresql.sql("UPDATE generations SET model = set_byte(model, 200, get_byte(model, 200) # 1)")
    host.serve().wait_for_log("checksum is wrong")
    assert not (host.state / "model").exists()
    trainer.train(31, 31)
    await_model([host], trainer.status()["model"])


def test_the_timer_gives_way_to_another_hosts_training(hosts, postgresql):
    hosts[0].run("status")
    with subprocess.Popen(
        ["psql", "-XAtq", postgresql.uri], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdin.write(b"SELECT pg_advisory_lock(x'6e626d696c740003'::bigint);\n")
        other.stdin.flush()
        other.stdout.readline()
        assert "under way" in hosts[0].train(20, 20, "--if-new").stdout
    wait_for(lambda: "is live" in hosts[1].run("train", "--if-new").stdout, "the lock")


def test_moving_a_store_keeps_its_model_users_and_unlearned_reports(trained, postgresql):
    trained.run("learn", "--spam", "--user", "ann", stdin=PROBE)
    keys = ("model", "ham", "spam", "unlearned")
    before = trained.status()
    trained.configure(store=postgresql.uri).run("train", "--from-store", trained.state / "store.db")
    after = trained.status()
    assert [after[key] for key in keys] == [before[key] for key in keys]
    trained.run("forget", "--user", "ann")
    assert "unchanged" in trained.run("train").stdout


def test_passwords_come_from_files_and_are_never_shown(site, postgresql):
    postgresql.sql("CREATE ROLE filter LOGIN SUPERUSER PASSWORD 'hunter2'")
    (postgresql.data / "pg_hba.conf").write_text("local all filter scram-sha-256\nlocal all postgres trust\n")
    postgresql.sql("SELECT pg_reload_conf()")
    uri = postgresql.uri.replace("user=postgres", "user=filter")
    site.configure(store=uri)
    wait_for(lambda: site.run("status", status=None).returncode == os.EX_TEMPFAIL, "the new rules")

    (site.dir / "store-password").write_text("hunter2\n")
    shown = site.run("status", env={**os.environ, "CREDENTIALS_DIRECTORY": str(site.dir)}).stdout
    passfile = site.dir / "pgpass"
    passfile.write_text("*:*:*:filter:hunter2\n")
    passfile.chmod(0o600)
    os.chown(passfile, site.state.stat().st_uid, -1)
    shown += site.configure(store=f"{uri}&passfile={passfile}").run("status").stdout
    for careless in (f"{uri}&password=hunter2", f"{uri}&password=hunter2%"):
        done = site.configure(store=careless).run("status", status=None)
        shown += done.stdout + done.stderr
    assert "hunter2" not in shown
