"""Which Neo4j to write to. The driver is imported only when a connection is made."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from archivekg.domain.errors import ArchiveKGError, UsageError

if TYPE_CHECKING:
    from neo4j import Driver, Session

_PATIENCE_SECONDS = 5
_ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\w:.]+\])(:\d{1,5})?/?(\?.+)?")

# Without a handler, Python would print the driver's retries to stderr.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Neo4jTarget:
    """No password means a server without sign-in. No database means the user's home database."""

    uri: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None

    @classmethod
    def from_environment(cls) -> Self | None:
        names = ("uri", "username", "password", "database")
        given = {name: value for name in names if (value := os.getenv(f"NEO4J_{name.upper()}"))}
        return cls(**given) if "uri" in given else None

    @contextmanager
    def session(self) -> Iterator["Session"]:
        """A session in which the driver's failures become errors that a user can act on."""
        from neo4j.exceptions import DriverError, Neo4jError

        with ExitStack() as stack:
            try:
                driver = stack.enter_context(self._driver())
                # Unlike a transaction, this is not retried, so a dead server is reported at once.
                driver.verify_connectivity()
            # Some failed look-ups of a host come as ValueError.
            except (DriverError, Neo4jError, ValueError) as error:
                raise self._failure(error) from error
            try:
                with driver.session(database=self.database) as session:
                    yield session
            except (DriverError, Neo4jError) as error:
                raise self._failure(error) from error

    def _driver(self) -> "Driver":
        from neo4j import GraphDatabase

        if not _ADDRESS.fullmatch(self.uri):
            # The address is not repeated, as it may hold a password.
            raise UsageError(
                "NEO4J_URI must look like bolt://HOST:7687 or neo4j+s://HOST, "
                "with the user and password in NEO4J_USERNAME and NEO4J_PASSWORD"
            )
        return GraphDatabase.driver(
            self.uri,
            auth=(self.username, self.password) if self.password else None,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=_PATIENCE_SECONDS,
            connection_acquisition_timeout=_PATIENCE_SECONDS,
            max_transaction_retry_time=_PATIENCE_SECONDS,
        )

    def _failure(self, error: Exception) -> ArchiveKGError:
        return ArchiveKGError(f"Neo4j at {self.uri} {self._explain(error)}")

    def _explain(self, error: Exception) -> str:
        from neo4j.exceptions import AuthError, Neo4jError

        if isinstance(error, AuthError):
            return f"refused the user {self.username}; check NEO4J_USERNAME and NEO4J_PASSWORD"
        if not isinstance(error, Neo4jError):
            return (
                "does not answer; check that it is running and that NEO4J_URI names its Bolt port "
                f"({' '.join(str(error).split())})"
            )
        if error.code == "Neo.ClientError.Database.DatabaseNotFound":
            return f"has no database named {self.database}; check NEO4J_DATABASE"
        return f"refused the request: {error.message}"
