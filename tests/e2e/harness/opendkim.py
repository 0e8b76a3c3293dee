"""A private OpenDKIM that verifies with keys from a file, and looks nothing up."""

import subprocess
from collections.abc import Sequence

from demo.milter import connect

from .process import Server, free_port


class OpenDkim(Server):
    """Knows a key for each of `domains`. `settings` go into opendkim.conf."""

    def __init__(self, domains: Sequence[str] = (), **settings: str) -> None:
        super().__init__()
        self.port = free_port()
        self.milter = f"inet:127.0.0.1:{self.port}"
        self._key = self.dir / "key.pem"
        subprocess.run(["openssl", "genrsa", "-out", self._key, "2048"], check=True, capture_output=True)
        public = subprocess.check_output(["openssl", "pkey", "-in", self._key, "-pubout"], text=True)
        record = "v=DKIM1; k=rsa; p=" + "".join(public.splitlines()[1:-1])
        keys = self.dir / "keys"
        keys.write_text("".join(f"test._domainkey.{domain} {record}\n" for domain in domains))
        self.config = self.dir / "opendkim.conf"
        settings = {
            "Mode": "v",
            "Socket": f"inet:{self.port}@127.0.0.1",
            "TestPublicKeys": str(keys),
            "Nameservers": "127.0.0.1",
            **settings,
        }
        self.config.write_text("".join(f"{key}\t{value}\n" for key, value in settings.items()))
        self.launch(["opendkim", "-f", "-x", self.config], lambda: connect(("127.0.0.1", self.port)).close())

    def __exit__(self, *details: object) -> None:
        self.kill()  # libmilter takes five seconds to stop
        super().__exit__(*details)

    def signed(self, message: bytes, domain: str) -> bytes:
        command = ["opendkim-testmsg", "-d", domain, "-s", "test", "-k", str(self._key)]
        return subprocess.check_output(command, input=message.replace(b"\n", b"\r\n")).replace(b"\r\n", b"\n")
