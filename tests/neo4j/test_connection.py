import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from archivekg.domain.errors import ArchiveKGError, UsageError
from archivekg.store.neo4j import connection
from archivekg.store.neo4j.connection import Neo4jTarget
from archivekg.store.neo4j.sync import sync


def test_the_environment_names_the_target(monkeypatch):
    for name in ("URI", "USERNAME", "DATABASE"):
        monkeypatch.setenv(f"NEO4J_{name}", "")
    monkeypatch.setenv("NEO4J_PASSWORD", "hidden")
    assert Neo4jTarget.from_environment() is None
    monkeypatch.setenv("NEO4J_URI", "bolt://localhost")
    target = Neo4jTarget.from_environment()
    assert target == Neo4jTarget("bolt://localhost", "neo4j", "hidden", None)
    assert "hidden" not in repr(target)


def test_naming_a_target_leaves_the_driver_unloaded():
    code = f"import sys, {connection.__name__}; sys.exit('neo4j' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_down_is_named(graph, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ArchiveKGError, match=f"{uri} does not answer"):
            sync(graph, Neo4jTarget(uri))


def test_a_host_that_cannot_be_looked_up_is_named(graph):
    with pytest.raises(ArchiveKGError, match="NEO4J_URI"):
        sync(graph, Neo4jTarget("bolt://.."))


def test_a_server_that_hangs_is_given_up(graph, monkeypatch):
    monkeypatch.setattr(connection, "_PATIENCE_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        uri = f"bolt://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ArchiveKGError, match="does not answer"):
            sync(graph, Neo4jTarget(uri))


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        ({"password": "wrong"}, "NEO4J_PASSWORD"),
        ({"password": None}, "NEO4J_PASSWORD"),
        ({"database": "missing"}, "NEO4J_DATABASE"),
    ],
)
def test_a_wrong_setting_is_named(graph, target, mistake, remedy):
    with pytest.raises(ArchiveKGError, match=remedy):
        sync(graph, replace(target, **mistake))


def test_the_browsers_port_is_not_the_bolt_port(graph, server):
    uri = server.browser_url().replace("http", "bolt").removesuffix("/browser/")
    with pytest.raises(ArchiveKGError, match="Bolt port"):
        sync(graph, Neo4jTarget(uri))


@pytest.mark.parametrize("form", ["{}", "http://{}", "bolt://me:secret@{}", "bolt://{}x"])
def test_a_malformed_address_is_refused_without_being_repeated(graph, target, form):
    with pytest.raises(UsageError, match="NEO4J_URI") as raised:
        sync(graph, Neo4jTarget(form.format(target.uri.removeprefix("bolt://"))))
    assert "secret" not in str(raised.value)
