import json
import tracemalloc

import numpy as np
import pytest

from revdict.preprocessing import codwoe
from revdict.preprocessing.codwoe import find_files, read_codwoe, read_submission, write_submission
from revdict.preprocessing.errors import RevdictError


def items(size=5):
    return [{"id": f"xx.dev.{i}", "gloss": f"дом {i}", "sgns": [i + 0.5] * 256} for i in range(1, size + 1)]


def saved(folder, content, encoding="utf-8"):
    path = folder / "xx.dev.json"
    path.write_text(json.dumps(content, ensure_ascii=False), encoding=encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_reads_a_file_without_words(tmp_path, encoding):
    file = read_codwoe(saved(tmp_path, items(2), encoding))
    assert (file.ids, file.glosses, file.words) == (["xx.dev.1", "xx.dev.2"], ["дом 1", "дом 2"], None)
    assert file.vectors.keys() == {"sgns"} and file.vectors["sgns"][:, 255].tolist() == [1.5, 2.5]


def test_reads_a_file_with_words_and_no_vectors(tmp_path):
    item = {"id": "a", "gloss": "a pet", "word": "cat", "pos": "noun", "example": "The cat sat."}
    file = read_codwoe(saved(tmp_path, [item]))
    assert (file.words, file.pos, file.examples, file.vectors) == (["cat"], ["noun"], ["The cat sat."], {})


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda item: item.pop("gloss"), "no 'gloss'"),
        (lambda item: item.pop("sgns"), "no 'sgns'"),
        (lambda item: item.update(gloss=None), "not text"),
        (lambda item: item.update(sgns=None), "not a list"),
        (lambda item: item["sgns"].pop(), "size 255"),
        (lambda item: item.update(sgns=[float("nan")] * 256), "NaN"),
        (lambda item: item.update(sgns=[float("-inf")] * 256), "infinite"),
        (lambda item: item.update(sgns=[1e300] * 256), "infinite"),
        (lambda item: item.update(sgns=[None] * 256), "not a number"),
    ],
)
def test_a_bad_item_is_named(tmp_path, change, cause, place):
    content = items()
    change(content[place])
    with pytest.raises(
        RevdictError, match=rf"xx.dev.json: item {place + 1} \(id 'xx.dev.{place + 1}'\).*{cause}"
    ):
        read_codwoe(saved(tmp_path, content))


def test_a_duplicate_id_is_named(tmp_path):
    with pytest.raises(RevdictError, match=r"item 6 \(id 'xx.dev.1'\).*duplicate"):
        read_codwoe(saved(tmp_path, items() + items(1)))


def test_a_cut_off_file_is_refused_though_the_whole_one_is_cached(tmp_path):
    path = saved(tmp_path, items())
    read_codwoe(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(RevdictError, match=r"item 5 \(id 'xx.dev.5'\) is cut off"):
        read_codwoe(path)


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"[1]", b"[{}]", b"word\tgloss", b'[{"id": "\xe9"}]'])
def test_other_files_are_refused(tmp_path, content):
    (path := tmp_path / "other.json").write_bytes(content)
    with pytest.raises(RevdictError, match=r"other\.json"):
        read_codwoe(path)


def test_the_cache_spares_parsing_and_mends_itself(tmp_path, home, monkeypatch):
    path = saved(tmp_path, items())
    expected = read_codwoe(path).vectors["sgns"].copy()
    next(home.rglob("sgns.npy")).unlink()
    read_codwoe(path)
    monkeypatch.setattr(codwoe, "_parse", None)
    assert (read_codwoe(path).vectors["sgns"] == expected).all()


def test_memory_is_little_more_than_the_vectors(tmp_path):
    path = saved(tmp_path, items(1000))
    tracemalloc.start()
    read_codwoe(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 1000 * 256 * 4  # as Python floats they take twice that


def test_a_submission_reads_back_exactly(tmp_path):
    vectors = {"char": np.random.default_rng(0).normal(size=(2, 256)).astype(np.float32)}
    path, ids = tmp_path / "out.json", ["en.revdict.1", "en.revdict.2"]
    write_submission(path, ids, vectors)
    with pytest.raises(RevdictError, match="finite"):
        write_submission(path, ids, {"char": vectors["char"] * np.nan})
    assert [list(item) for item in json.loads(path.read_text())] == [["id", "char"]] * 2
    assert read_submission(path)[0] == ids and (read_submission(path)[1]["char"] == vectors["char"]).all()


def test_finds_the_published_names(tmp_path):
    (tmp_path / "test-data").mkdir()
    names = ["en.train.json", "EN.Dev.json", "test-data/en.test.revdict.json", "en.trial.complete.json"]
    for name in [*names, "fr.train.json", "en.test.defmod.json"]:
        (tmp_path / name).touch()
    splits = ["train", "dev", "test", "trial"]
    assert find_files(tmp_path, "en") == {s: tmp_path / name for s, name in zip(splits, names, strict=True)}
    assert find_files(tmp_path, "ru") == {}
