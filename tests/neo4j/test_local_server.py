"""The server that scripts/neo4j runs."""

import re
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from scripts.shared_data import ROOT


def script(action, home, *options):
    command = [sys.executable, ROOT / "scripts" / "neo4j", action, "--home", home, *options]
    return subprocess.run(command, capture_output=True, text=True)


def test_it_listens_on_loopback_and_reports_to_nobody(cypher):
    settings = dict(cypher("SHOW SETTINGS YIELD name, value"))
    for connector in ("bolt", "http"):
        assert settings[f"server.{connector}.listen_address"].startswith("127.0.0.1:")
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_it_serves_neo4j_browser_with_no_outside_scripts(server):
    with build_opener(ProxyHandler({})).open(server.browser_url()) as page:
        assert b"Neo4j Browser" in page.read()
        assert not re.search(r"https:|\.com|\.io", page.headers["Content-Security-Policy"])


def test_starting_it_again_prints_its_settings(server):
    exports = [f"export {name}={value}" for name, value in server.environment().items()]
    assert script("start", server.home).stdout.splitlines() == exports
    assert (server.home / "password").stat().st_mode & 0o077 == 0


def test_a_port_in_use_is_refused(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = script("start", tmp_path, "--bolt-port", str(taken.getsockname()[1]))
    assert (result.returncode, result.stdout) == (1, "")
    assert "is not free" in result.stderr


def test_stop_spares_a_program_that_took_over_the_pid(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        (tmp_path / "pid").write_text(str(other.pid))
        assert script("stop", tmp_path).returncode == 0
        assert other.poll() is None
