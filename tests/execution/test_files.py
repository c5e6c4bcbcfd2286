import pytest

from sabatier.errors import StorageError
from sabatier.execution.files import exclusive, whole_file, whole_folder, write_text


def test_a_failed_write_leaves_the_earlier_file_and_no_litter(tmp_path):
    write_text(tmp_path / "page", "earlier")
    with pytest.raises(OSError, match="full"), whole_file(tmp_path / "page") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"page": "earlier"}


def test_a_folder_is_replaced_only_when_the_new_one_is_complete(tmp_path):
    write_text(tmp_path / "out" / "old", "")
    with whole_folder(tmp_path / "out") as draft:
        (draft / "new").touch()
        assert (tmp_path / "out" / "old").exists()
    assert [file.name for file in tmp_path.rglob("*")] == ["out", "new"]


def test_a_second_writer_is_told_to_wait(tmp_path):
    with exclusive(tmp_path / "lock", "publishing"):
        second = exclusive(tmp_path / "lock", "publishing")
        with pytest.raises(StorageError, match="Another Sabatier command is publishing"), second:
            pass
    with exclusive(tmp_path / "lock", "publishing"):
        pass
