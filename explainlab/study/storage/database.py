"""Open a study's database, bring it up to date, and give out transactions."""

import hmac
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from explainlab.errors import UserError
from explainlab.study.storage import ownership, schema

FILE = "study.sqlite"
URL_VARIABLE = "EXPLAINLAB_DATABASE_URL"
MIGRATIONS = Path(__file__).parent / "migrations"
PATIENCE_S = 15
"""How long a request waits for a lock. The study page waits longer for its reply."""
FAILURES = (DBAPIError, sa.exc.TimeoutError)
"""What a full, locked or unreachable database raises."""


class Database:
    def __init__(self, directory: Path, create: bool = False) -> None:
        url = os.environ.get(URL_VARIABLE)
        self.engine = _postgresql(url) if url else _sqlite(directory, create)
        self.sqlite = not url
        self.name = self.engine.url.render_as_string() if url else str(directory / FILE)
        # SQLite's own lock is polled with sleeps; this one wakes the next writer at once.
        self._writers = threading.Lock()
        try:
            self._migrate()
            with self.read() as connection:
                self._secret: str = connection.scalars(sa.select(schema.study.c.secret)).one()
            if url:
                with self.write() as connection:
                    ownership.check(connection, directory, self.name, claim=create)
        except DBAPIError as error:
            self.close()
            repair = f"Check {URL_VARIABLE}" if url else "Check its permissions, or use a backup"
            raise UserError(
                f"The database {self.name} cannot be opened: {error.orig}. {repair}."
            ) from None
        except UserError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _trace: object) -> None:
        self.close()
        if isinstance(error, OperationalError):
            raise UserError(
                f"The database {self.name} refused a request: {error.orig}. Check that it is "
                "running, writable and has disk space, then try again."
            ) from None

    def close(self) -> None:
        self.engine.dispose()

    def key(self, purpose: str) -> str:
        """A secret of this study alone, which tells nothing about its other secrets."""
        return hmac.new(self._secret.encode(), purpose.encode(), "sha256").hexdigest()[:32]

    def read(self) -> sa.Connection:
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """Reads that all see the same moment, while participants carry on."""
        with self.read() as connection:
            if self.sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """A transaction that is durable by the time the block ends."""
        with self._turn(), self.engine.begin() as connection:
            yield connection

    @contextmanager
    def exclusive(self) -> Iterator[sa.Connection]:
        """A transaction that waits for every other exclusive one, in any process."""
        with self.write() as connection:
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE" if self.sqlite else "SELECT pg_advisory_xact_lock(20230001)"
            )
            yield connection

    def purge(self) -> bool:
        """Rid the files of deleted rows. False if a long read, such as a backup, prevents it."""
        with self.read() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            if not self.sqlite:
                tables = (
                    "answers, visits, sequences, recruits, links, events, runs, remarks, attendees"
                )
                connection.exec_driver_sql(f"VACUUM (TRUNCATE false) {tables}")
                return True
            # secure_delete misses the copies that rows leave behind when they move between pages.
            with self._turn():
                connection.exec_driver_sql("VACUUM")
            # A checkpoint holds up writers while it waits for readers, so each try is short.
            connection.detach()
            connection.exec_driver_sql("PRAGMA busy_timeout=50")
            deadline = time.monotonic() + PATIENCE_S / 3
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.1)
            return True

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if self.sqlite and not self._writers.acquire(timeout=PATIENCE_S):
            raise OperationalError(None, None, TimeoutError("database is locked"))
        try:
            yield
        finally:
            if self.sqlite:
                self._writers.release()

    def _migrate(self) -> None:
        with self.read() as connection:
            if _revision(connection) == schema.REVISION:
                return
        # Alembic is slow to import, and seldom needed.
        from alembic import command, config, util

        with self.exclusive() as connection:
            fresh = _revision(connection) is None
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise UserError(
                    f"{self.name} was written by a newer explainlab. Upgrade explainlab to open it."
                ) from None
            if fresh:
                connection.execute(schema.study.insert().values(id=1, secret=secrets.token_hex(32)))


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _sqlite(directory: Path, create: bool) -> sa.Engine:
    path = directory / FILE
    if not path.exists():
        if not create:
            raise UserError(f"{directory} holds no built study. Run: explainlab build {directory}")
        path.touch(mode=0o600)
    url = sa.URL.create("sqlite", database=str(path.resolve()))
    engine = sa.create_engine(
        url,
        connect_args={"timeout": PATIENCE_S},
        pool_size=20,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # fullfsync matters on macOS, whose plain fsync leaves data in the drive's cache.
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "fullfsync=ON",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(address: str) -> sa.Engine:
    try:
        url = sa.make_url(address)
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise ArgumentError
        engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10},
            pool_size=10,
            hide_parameters=True,
            pool_use_lifo=True,
        )
    except (ArgumentError, ValueError):
        raise UserError(
            f"{URL_VARIABLE} should look like postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from None
    except ImportError:
        raise UserError(
            'PostgreSQL needs its driver. In the explainlab folder, run: pip install ".[postgres]"'
        ) from None

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{PATIENCE_S}s'")
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            connection.execute("SET synchronous_commit = on")
        connection.commit()

    @sa.event.listens_for(engine, "checkout")
    def ping_if_rested(connection: Any, record: Any, _: object) -> None:
        """Survive a restart of the server, without a round trip before every answer."""
        now = time.monotonic()
        last, record.info["used"] = record.info.get("used", now), now
        try:
            if now - last > 1:
                engine.dialect.do_ping(connection)
        except engine.dialect.loaded_dbapi.Error as error:
            raise sa.exc.InvalidatePoolError from error

    return engine
