import pytest

from tests.browser import studies
from tests.browser.driver import Participant
from tests.browser.serving import serve
from tests.support.studies import SHORT


@pytest.fixture(scope="session")
def short(browser_path, tmp_path_factory):
    """One practice trial and two parts of two trials, served. Tests share it."""
    yield from serve(tmp_path_factory.mktemp("short") / "study", SHORT)


@pytest.fixture(scope="module")
def unused(browser_path, tmp_path_factory):
    """The short study, in which no other test has taken or freed a slot."""
    yield from serve(tmp_path_factory.mktemp("unused") / "study", SHORT)


@pytest.fixture(scope="session")
def default(browser_path, tmp_path_factory):
    yield from serve(tmp_path_factory.mktemp("default") / "study", None)


@pytest.fixture(scope="session")
def full(browser_path, tmp_path_factory):
    """Every check and question type, with two-stage probability trials."""
    directory = tmp_path_factory.mktemp("full") / "study"
    yield from serve(directory, studies.FULL, studies.FILES, "decision-support")


@pytest.fixture(scope="session")
def timed(browser_path, tmp_path_factory):
    yield from serve(tmp_path_factory.mktemp("timed") / "study", studies.TIMED)


@pytest.fixture(scope="session")
def translated(browser_path, tmp_path_factory):
    directory = tmp_path_factory.mktemp("translated") / "study"
    yield from serve(directory, *studies.translated(), "decision-support")


@pytest.fixture(scope="session")
def decision_support(browser_path, tmp_path_factory):
    directory = tmp_path_factory.mktemp("decision") / "study"
    yield from serve(directory, template="decision-support")


@pytest.fixture(scope="session")
def comprehension(browser_path, tmp_path_factory):
    directory = tmp_path_factory.mktemp("comprehension") / "study"
    yield from serve(directory, template="comprehension")


@pytest.fixture
def visit(browser):
    """Opens a study's link. The test fails on any console error or request to another host."""
    people = []

    def visit(server, path="", **options):
        people.append(Participant(browser, server.url, **options))
        return people[-1].open(path)

    yield visit
    for person in people:
        person.context.close()
    assert [problem for person in people for problem in person.problems] == []


@pytest.fixture
def person(visit, short):
    """Looking at the first trial that counts."""
    return visit(short).consent().go_to_first_trial()
