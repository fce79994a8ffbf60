"""A built study, served for as long as a fixture lasts."""

import pytest

from explainlab.study.storage.database import URL_VARIABLE
from tests.support.server import Served
from tests.support.studies import make_study


def serve(directory, *study, **more):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(URL_VARIABLE, raising=False)
        server = Served(make_study(directory, *study, **more)).start()
    server.directory = directory
    yield server
    server.kill()
