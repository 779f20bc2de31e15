import pytest

from grader.collect import archives, attempt
from tests.courses import UNIT, hand_in, workbook
from tests.term.files import NOTEBOOK, collect, enrol, kept, stored, submitted, zipped


def test_a_plain_folder(course, tmp_path):
    enrol(course, "id\nsone\nedeux\ns\ns_three\n")
    folder = tmp_path / "work"
    files = {
        "SOne/a.ipynb": b"1",
        "edeux_hw.ipynb": b"2",
        "s_three_hw.ipynb": b"3",
        "x.ipynb": b"4",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "SOne/answers.py").symlink_to(course / "nbgrader_config.py")
    before = stored(folder)
    said = workbook(course, "collect", "04", folder)
    assert "it could be s or s_three" in said
    assert "answers.py is a link" in said
    assert submitted(course, "sone") == {NOTEBOOK: b"1"}
    assert submitted(course, "edeux") == {NOTEBOOK: b"2"}
    assert kept(course, "unmatched") == [b"3", b"4"]
    assert stored(folder) == before


def test_with_no_roster_folders_give_the_ids(course):
    collect(course, {f"all/007/{UNIT}/{NOTEBOOK}": b"1", f"all/=x/{UNIT}/{NOTEBOOK}": b"2"})
    assert submitted(course, "007") == {NOTEBOOK: b"1"}
    assert kept(course, "unmatched") == [b"2"]


def test_a_download_that_fits_nobody_asks_for_the_roster(course):
    assert "workbook roster" in collect(course, {"onestudent_1001_5001_a.ipynb": b"1"}, fails=True)
    assert kept(course, "unmatched") == [b"1"]


def test_work_that_was_put_in_place_by_hand_is_kept(course):
    hand_in(course, "sone", b"by hand")
    assert "no time tells" in collect(course, {"sone/a.ipynb": b"new"})
    assert kept(course, "attempts") == [b"by hand"]


def test_a_mended_notebook_survives_the_same_download(course):
    collect(course, {"sone/a.ipynb": b"damaged"})
    hand_in(course, "sone", b"mended")
    assert "1 unchanged" in collect(course, {"sone/a.ipynb": b"damaged"})
    assert submitted(course, "sone") == {NOTEBOOK: b"mended"}


def test_an_earlier_attempt_that_was_chosen_stays_chosen(course):
    download = {f"HW_sone_attempt_2027-03-0{day}-10-00-00_a.ipynb": f"{day}" for day in (1, 2)}
    collect(course, download)
    (earlier,) = (course / "attempts/sone" / UNIT).iterdir()
    workbook(course, "collect", "04", earlier, "--student", "sone")
    collect(course, download)
    assert submitted(course, "sone") == {
        NOTEBOOK: b"1",
        "timestamp.txt": b"2027-03-01 10:00:00.000000 UTC",
    }
    assert b"2" in kept(course, "attempts")


def test_a_students_zip_is_unpacked_once_and_gives_no_time(course):
    deeper = zipped({"deeper.ipynb": b"2"})
    own = zipped(
        {f"{UNIT}/{NOTEBOOK}": b"1", f"{UNIT}/timestamp.txt": b"2001", f"{UNIT}/z.zip": deeper}
    )
    collect(course, {"HW_sone_attempt_2027-03-01-10-00-00_hw.zip": own})
    assert submitted(course, "sone") == {
        NOTEBOOK: b"1",
        "own-timestamp.txt": b"2001",
        "timestamp.txt": b"2027-03-01 10:00:00.000000 UTC",
        "z.zip": deeper,
    }


def test_no_name_leaves_its_folder(course, tmp_path):
    enrol(course)
    names = ["../../up.txt", f"{tmp_path}/absolute.txt", "..\\..\\back.txt", "a", "a/b", "c" * 300]
    collect(course, {"sone/own.zip": zipped(dict.fromkeys(names, b"mine")), "../out.txt": b"mine"})
    mine = [path for path, content in stored(tmp_path).items() if content == b"mine"]
    assert len(mine) == len(names) + 1
    assert all(path.startswith(("course/submitted/sone/", "course/unmatched/")) for path in mine)


def test_sizes_are_limited(course, monkeypatch):
    monkeypatch.setattr(attempt, "ATTEMPT_LIMIT", archives.Size(files=5, megabytes=1))
    monkeypatch.setattr(archives, "DOWNLOAD_LIMIT", archives.Size(files=9, megabytes=3))
    large = bytes(2 * archives.MB)
    assert "limit of 3 MB" in collect(course, {"a/x": large, "b/x": large}, fails=True)
    assert not (course / "submitted").exists()
    said = collect(course, {"a/x": large, "b/x.zip": zipped({"x": large}), "c/x": b""}, fails=True)
    assert "Not collected: a unpacks to more than the limit of 1 MB." in said
    assert (list(submitted(course, "b")), list(submitted(course, "c"))) == (["x.zip"], ["x"])


@pytest.mark.parametrize(
    ("content", "cause"), [(b"<html>", "is not a zip file"), (zipped({}), "holds no files")]
)
def test_a_bad_download_is_named(course, tmp_path, content, cause):
    (tmp_path / "bad.zip").write_bytes(content)
    assert cause in workbook(course, "collect", "04", tmp_path / "bad.zip", fails=True)
