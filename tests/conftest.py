import compileall

import pytest
from samples import KINDS, model_of_kind

import validann_nb


def pytest_sessionstart():
    # Where Python is told to write no bytecode, each kernel and command would compile it anew.
    compileall.compile_dir(validann_nb.__path__[0], quiet=1)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", params=KINDS)
def any_model(request):
    """Each kind of model in turn, with the table that it was fitted to."""
    return model_of_kind(request.param)
