"""Runs a real Neo4j on loopback, from jars that Maven fetches. Needs only the standard library."""

import hashlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

POM = Path(__file__).resolve().with_name("pom.xml")
FOLDER = POM.parents[2] / ".neo4j"
HOST = "127.0.0.1"
WAIT_SECONDS = 300
# The content policy stops Neo4j Browser from loading analytics scripts and fonts from the internet.
CONFIGURATION = """\
server.default_listen_address={host}
server.default_advertised_address={host}
server.bolt.listen_address=:{bolt_port}
server.bolt.advertised_address=:{bolt_port}
server.http.listen_address=:{http_port}
server.http.advertised_address=:{http_port}
server.memory.pagecache.size=512m
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
client.allow_telemetry=false
dbms.security.http_static_content_security_policy_header=default-src 'self'; \
img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; object-src 'none'; \
frame-ancestors 'none'; connect-src 'self' ws://{host}:{bolt_port} http://{host}:{bolt_port}
"""
JAVA_OPTIONS = [
    "-Xmx2g",
    "-XX:+UseSerialGC",
    "-Dfile.encoding=UTF-8",
    *(
        f"--add-opens=java.base/{name}=ALL-UNNAMED"
        for name in ("java.nio", "java.io", "sun.nio.ch")
    ),
]


class ServerError(Exception):
    pass


def missing_tools() -> list[str]:
    return [tool for tool in ("java", "mvn") if not shutil.which(tool)]


def fetch_jars() -> Path:
    """The folder of jars. It takes its name only once it is complete."""
    jars = FOLDER / f"jars-{hashlib.sha256(POM.read_bytes()).hexdigest()[:8]}"
    if not jars.is_dir():
        partial = jars.with_suffix(".partial")
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime"]
        _run("Maven", ["mvn", "-q", "-B", "-f", str(POM), *goal, f"-DoutputDirectory={partial}"])
        partial.rename(jars)
    return jars


class Server:
    """One server, with its data, settings, logs and password under `home`."""

    def __init__(self, home: Path) -> None:
        self.home = home.resolve()
        self._password_file = self.home / "password"
        self._pid_file = self.home / "pid"
        self._configuration = self.home / "conf" / "neo4j.conf"
        self._output = self.home / "output.log"

    def start(self, bolt_port: int, http_port: int, *java_options: str) -> None:
        """Returns when the server answers. One that is running is left as it is."""
        if self._pid():
            return
        if missing := missing_tools():
            raise ServerError(f"install Java 17 or 21 and Maven; not found: {', '.join(missing)}")
        for port in (bolt_port, http_port):
            _require_free(port)
        java = ["java", *JAVA_OPTIONS, *java_options, "-cp", str(fetch_jars() / "*")]
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._configuration.parent.mkdir(exist_ok=True)
        self._configuration.write_text(
            CONFIGURATION.format(host=HOST, bolt_port=bolt_port, http_port=http_port)
        )
        if not self._password_file.exists():
            self._set_password(java)
        folders = [f"--home-dir={self.home}", f"--config-dir={self._configuration.parent}"]
        with self._output.open("wb") as output:
            process = subprocess.Popen(
                [*java, "org.neo4j.server.CommunityEntryPoint", *folders, "--console-mode"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._pid_file.write_text(str(process.pid))
        self._await_start(process)

    def stop(self) -> None:
        if pid := self._pid():
            os.kill(pid, signal.SIGTERM)
            deadline = time.monotonic() + WAIT_SECONDS
            while self._pid():
                if time.monotonic() > deadline:
                    raise ServerError(f"Neo4j (process {pid}) did not stop; see {self._output}")
                time.sleep(0.2)
        self._pid_file.unlink(missing_ok=True)

    def environment(self) -> dict[str, str]:
        return {
            "NEO4J_URI": f"bolt://{self._address('bolt')}",
            "NEO4J_USERNAME": "neo4j",
            "NEO4J_PASSWORD": self._password_file.read_text(),
            "NEO4J_DATABASE": "neo4j",
        }

    def browser_url(self) -> str:
        return f"http://{self._address('http')}/browser/"

    def _address(self, connector: str) -> str:
        settings = dict(line.split("=") for line in self._configuration.read_text().splitlines())
        return HOST + settings[f"server.{connector}.listen_address"]

    def _pid(self) -> int | None:
        """The server's process. A pid left from before a reboot may be another program's."""
        if not self._pid_file.exists():
            return None
        pid = self._pid_file.read_text()
        listing = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pid], capture_output=True)
        return int(pid) if os.fsencode(f"--home-dir={self.home} ") in listing.stdout else None

    def _set_password(self, java: list[str]) -> None:
        # The tool reads it from a file, as other users can see a command line.
        draft = self._password_file.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(16))
        command = [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", f"@{draft}"]
        folders = {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self._configuration.parent)}
        _run("Setting the password", command, os.environ | folders)
        draft.rename(self._password_file)

    def _await_start(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while b"Started." not in self._output.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                process.kill()
                raise ServerError(f"Neo4j did not start:\n{self._output.read_text()[-3000:]}")
            time.sleep(0.2)


@contextmanager
def temporary_server() -> Iterator[Server]:
    """An empty server on free ports, for tests and benchmarks."""
    with tempfile.TemporaryDirectory(prefix="archivekg-neo4j-") as folder:
        server = Server(Path(folder))
        try:
            with socket.create_server((HOST, 0)) as bolt, socket.create_server((HOST, 0)) as http:
                ports = bolt.getsockname()[1], http.getsockname()[1]
            # In so short a life, the optimising compiler costs more time than it wins back.
            server.start(*ports, "-XX:TieredStopAtLevel=1")
            yield server
        finally:
            server.stop()


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise ServerError(
            f"port {port} is not free; choose another with --bolt-port or --http-port"
        ) from error


def _run(job: str, command: list[str], environment: dict[str, str] | None = None) -> None:
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise ServerError(f"{job} failed:\n{result.stdout}{result.stderr}")
