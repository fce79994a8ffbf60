"""Each folder holds a database of simulated participants as a release wrote it, and its export.

Never remake one: add a folder for a new format.
"""

import csv
import gzip
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

import explainlab
from explainlab.study.storage.database import MIGRATIONS, URL_VARIABLE, Database
from tests.support.studies import exported

RELEASED = sorted(path.parent for path in Path(__file__).parent.glob("*/simulated.sqlite.gz"))


@pytest.mark.parametrize("kept", RELEASED, ids=lambda path: path.name)
def test_a_released_database_opens_whole_and_takes_more_people(kept, tmp_path):
    packed = (kept / "simulated.sqlite.gz").read_bytes()
    (tmp_path / "study.sqlite").write_bytes(gzip.decompress(packed))
    for table in ("trials", "participants", "questionnaires"):
        with (kept / f"{table}.csv").open(encoding="utf-8", newline="") as file:
            then = list(csv.DictReader(file))
        now = exported(tmp_path, table, "simulated")
        assert [{column: row[column] for column in then[0]} for row in now] == then
    explainlab.simulate(tmp_path, 1)
    assert explainlab.analyse(tmp_path, mode="simulated").sample.participants == 5
    assert explainlab.explain_case(tmp_path, 2).truth == 1


@pytest.mark.parametrize("kept", RELEASED, ids=lambda path: path.name)
def test_a_released_study_can_hold_a_focus_group(kept, tmp_path):
    explainlab.new(tmp_path)
    packed = (kept / "simulated.sqlite.gz").read_bytes()
    (tmp_path / "study.sqlite").write_bytes(gzip.decompress(packed))
    group = explainlab.start_focus_group(tmp_path, ["nested", "ungrouped"], [2])
    assert (group.label, group.script.picture(0, 0).rows["age"]) == ("G1", "Age")


def test_the_first_tables_migrate_on_postgresql(postgres, tmp_path, monkeypatch):
    old = tmp_path / "old.sqlite"
    old.write_bytes(gzip.decompress((RELEASED[0] / "simulated.sqlite.gz").read_bytes()))
    url = postgres.new_database()
    engine = sa.create_engine(url.replace(":", "+psycopg:", 1), poolclass=sa.NullPool)
    source, tables = sa.create_engine(f"sqlite:///{old}", poolclass=sa.NullPool), sa.MetaData()
    with engine.begin() as target, source.connect() as released:
        settings = Config(attributes={"connection": target})
        settings.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(settings, "0001")
        tables.reflect(released, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            if rows := released.execute(table.select()).mappings().all():
                target.execute(table.insert(), [dict(row) for row in rows])
    monkeypatch.setenv(URL_VARIABLE, url)
    explainlab.new(tmp_path / "study")
    Database(tmp_path / "study", create=True).close()
    with (RELEASED[0] / "trials.csv").open(encoding="utf-8", newline="") as file:
        then = list(csv.DictReader(file))
    now = exported(tmp_path / "study", "trials", "simulated")
    assert [{column: row[column] for column in then[0]} for row in now] == then
    assert explainlab.start_focus_group(tmp_path / "study", ["nested", "data"], [2]).label == "G1"
