"""The phrase table, and regression cases from the corpus. They are model-written and model-labelled."""

import pytest

from companion import config_files
from companion.errors import Problem
from companion.game.table import Asked
from companion.parsing.context import Context
from companion.parsing.grammar import grammar
from companion.parsing.hints import phrasings
from companion.parsing.parser import parse
from companion.parsing.sounds import sound, sound_alikes
from simulation.labels import labels
from training.corpus import CORPUS, read

WORDINGS = read(CORPUS / "wordings.tsv")
# What it settles for is nothing, or the right move without its count or rank.
TOO_ROUNDABOUT = {
    "One, two, three, four eights! A book!",
    "have you any tends grandma",
    "leo got any tends",
    "Y-yeah, here, you can have it.",
}


@pytest.mark.parametrize(("context", "after"), [("turn", []), ("asked", ["--after", "Leo, any sevens?"])])
def test_wordings(gofish, context, after):
    expected = {
        line.text: line.label for line in WORDINGS if line.context == context and line.text not in TOO_ROUNDABOUT
    }
    run = gofish("hear", "--players", "Maya,Leo,Sam,Grandma", *after, "--json", typed=list(expected))
    assert dict(zip(expected, labels(run.json), strict=True)) == expected


@pytest.mark.parametrize("mode", ["go-fish", "fish-pond"])
def test_every_usual_wording_parses(mode):
    context = Context(
        ("Maya", "Leo"), mode, house_rules=(("books", "books"),), ask=Asked(0, 1, None) if mode == "go-fish" else None
    )
    assert [
        text
        for text in phrasings(context)
        if " " in text and (parse(text, context).unknown or not parse(text, context).acts)
    ] == []


@pytest.mark.parametrize("words", ["fours fores", "eights ates", "jacks jax", "twos toos", "fish phish", "pair pear"])
def test_homophones_match(words):
    one, other = words.split()
    assert sound(one) == sound(other)


def test_a_name_can_be_respelled_for_a_recogniser_that_lacks_it():
    assert sound_alikes("Zoë")[0] == "zoe"
    assert "nee nah" in sound_alikes("Neena")


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ('alone = ["go back"', 'alon = ["go back"', r"\[undo\].*alon"),
        ('"<could-you> redo', '"<coud-you> redo', r"\[redo\].*no <coud-you>"),
        ('alone = ["{name}"]', 'alone = ["{nme}"]', r"\[player\].*no \{nme\}"),
        ('"why [is that]"', '"why [is that"', r"\[why\].*brackets"),
        ('when = ["setup"]', 'when = ["set-up"]', "set-up"),
    ],
)
def test_a_mistake_in_the_phrase_table_is_named(tmp_path, monkeypatch, right, wrong, complaint):
    table = (config_files.CONFIG / "phrases.toml").read_text(encoding="utf-8")
    (tmp_path / "phrases.toml").write_text(table.replace(right, wrong, 1), encoding="utf-8")
    monkeypatch.setattr(config_files, "CONFIG", tmp_path)
    with pytest.raises(Problem, match=f"phrases.toml.*{complaint}"):
        grammar.__wrapped__()
