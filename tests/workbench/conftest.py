import pytest

from explainlab.study.storage.database import URL_VARIABLE
from tests.support.studies import SHORT, make_study


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(URL_VARIABLE, raising=False)
        yield make_study(tmp_path_factory.mktemp("workbench") / "study", SHORT)
