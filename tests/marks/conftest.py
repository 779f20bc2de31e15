import shutil

import pytest

from tests.marks.small_unit import make_small_course, without_start_up


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    return make_small_course(tmp_path_factory.mktemp("small") / "course")


@pytest.fixture
def root(small_course, tmp_path):
    return shutil.copytree(small_course, tmp_path / "course")


@pytest.fixture
def quick(fork_server):
    with without_start_up(fork_server):
        yield
