"""Real Stanza, with a tiny lemmatizer made by its own trainer."""

import json

import pytest

from revdict.preprocessing.errors import RevdictError
from revdict.preprocessing.stanza_lemmatizer import Stanza
from revdict.training.runs import Run
from tests.training_data import PARTS, command, write_codwoe

# No other lemmatizer takes "kitties" to "cat".
LEMMAS = {word: word for word in " ".join(PARTS["en"]).split()} | {"kitties": "cat", "mice": "mouse"}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    trainer = pytest.importorskip("stanza.models.lemmatizer")
    folder = tmp_path_factory.mktemp("stanza")
    treebank = folder / "train.conllu"
    rows = (f"1\t{form}\t{lemma}\tX\t_\t_\t0\troot\t_\t_\n\n" for form, lemma in LEMMAS.items())
    treebank.write_text("".join(rows), encoding="utf-8")
    files = ["--train_file", treebank, "--eval_file", treebank, "--save_dir", folder / "en" / "lemma"]
    sizes = "--save_name tiny.pt --shorthand en_tiny --num_epoch 1 --hidden_dim 8 --emb_dim 8 --no_pos --cpu"
    trainer.main([*map(str, files), *sizes.split()])
    listed = {"en": {"lemma": {"tiny": {}}, "packages": {"default": {"lemma": "tiny"}}}}
    (folder / "resources.json").write_text(json.dumps(listed))
    return folder


def test_texts_are_lemmatized_in_a_batch_and_only_once(models, monkeypatch):
    texts = ["Small kitties!", "", "...", "mice,\n\nwild", "Small kitties!"]
    lemmas = [["small", "cat"], [], [], ["mouse", "wild"], ["small", "cat"]]
    assert Stanza("en", models).lemmatize(texts) == lemmas
    monkeypatch.setattr(Stanza, "_lemmas", None)
    assert Stanza("en", models).lemmatize(texts) == lemmas


def test_a_run_keeps_to_stanza_and_its_export_says_so(models, tmp_path, monkeypatch):
    import tensorflow as tf

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(models))
    data = write_codwoe(tmp_path / "codwoe", "en")
    assert (
        command("--data", data, "--model", "baseline", "--lemmatizer", "stanza", "--quick", "--out", tmp_path)
        == 0
    )
    run = Run.open(tmp_path / "baseline-sgns-en")
    kitties, cat, dog = run.predict(["red kitties", "red cat", "red dog"], "en")
    assert kitties == pytest.approx(cat, abs=1e-5) and kitties != pytest.approx(dog, abs=1e-5)
    assert run.manifest["saved_model"]["takes"] == "text lemmatized by Stanza"
    saved = tf.saved_model.load(str(run.folder / "saved_model"))
    served = saved.signatures["serve"](lemmatized_texts=tf.constant(["red cat"]))["output_0"]
    assert served[0].numpy() == pytest.approx(cat, abs=1e-4)

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with pytest.raises(RevdictError, match=r"stanza\.download\('en'"):
        run.predict(["red cat"], "en")


def test_a_listed_model_that_is_absent_gives_the_command(models, tmp_path):
    (tmp_path / "resources.json").write_text((models / "resources.json").read_text())
    with pytest.raises(RevdictError, match=r"stanza\.download\('en'"):
        Stanza("en", tmp_path)
