import pytest

from explainlab.study.focus import groups, starting
from explainlab.study.storage import builds
from explainlab.study.storage.database import Database
from explainlab.webapp.app import create_app
from tests.focus.room import focus_study
from tests.support.console import Researcher


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """The template's script and its pictures, drawn once."""
    directory = focus_study(tmp_path_factory.mktemp("focus") / "study")
    with Database(directory) as database, database.read() as connection:
        build = builds.load(connection, builds.current_id(connection))
    return starting.write_script(directory, build)


@pytest.fixture
def directory(tmp_path):
    return focus_study(tmp_path / "study")


@pytest.fixture
def lab(directory):
    researcher = Researcher(create_app(directory))
    yield researcher
    researcher.site.close()


@pytest.fixture
def hold(drawn, lab):
    def hold(mode="live", script=drawn[0], name=""):
        return groups.add(lab.database, script, drawn[1], 1, mode, name)

    return hold
