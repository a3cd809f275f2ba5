import pytest
from samples import KINDS, model_of_kind


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", params=KINDS)
def any_model(request):
    """Each kind of model in turn, with the table that it was fitted to."""
    return model_of_kind(request.param)
