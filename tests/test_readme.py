import re
from math import exp
from pathlib import Path

from companion.game.moves import Give, GoFish
from companion.store.settings import load_settings
from simulation.table import Table

ROOT = Path(__file__).parent.parent


def test_the_sample_game_is_what_the_referee_says(both_ways):
    (script,) = re.findall(r"```text\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    Table(names=None).talk(script)


def test_the_sample_game_plays_as_it_is_printed(gofish, tmp_path):
    (script,) = re.findall(r"```text\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "game.txt").write_text(script)
    printed = gofish("--input", tmp_path / "game.txt", "--mute").out
    assert re.findall("Ref: .*", printed) == re.findall("Ref: .*", script)


def test_the_documented_settings_and_preset_load(gofish, home):
    settings, preset = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/reference.md").read_text("utf-8"), re.DOTALL)
    (home / "presets").mkdir(parents=True)
    (home / "settings.toml").write_text(settings)
    (home / "presets/thursday.toml").write_text(preset)
    assert load_settings(home).aliases == {"Daddy": "Tom"}
    assert "the asker takes two sips" in gofish("rules", "thursday").out


def test_the_worked_deduction_has_the_numbers_that_the_referee_finds():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    printed, found, table = re.findall(r"\| (.*) \| (\d+)% \| (\d+)% \| (\w+) \|", text), [], Table()
    table.say("Leo, any sevens?")
    for line, *_ in printed:
        table.say(line)
        beam = next(table.game.backwards()).after.beam
        total, best = sum(exp(-each.cost) for each in beam), {}
        for each in beam:
            unheard = list(each.story.backwards())[-3].moves[:1]
            best[unheard] = max(best.get(unheard, 0), 100 * exp(-each.cost) / total)
        found.append((line, f"{best[Give(),]:.0f}", f"{best[GoFish(),]:.0f}", table.turn))
    assert (printed, len(printed)) == (found, 3)


def test_every_example_of_a_change_or_a_question_is_answered():
    text = (ROOT / "docs/talking.md").read_text(encoding="utf-8").partition("## Changing the table")[2]
    examples = [
        line for cell in re.findall(r'^\| (".*?) \|', text, re.MULTILINE) for line in re.findall('"(.*?)"', cell)
    ]
    replies = {}
    for line in examples:
        table = Table("Leo Sam Tom Jo Dora", "drinking", ["books"])
        replies[line] = table.say("Sam, any sevens?", "Go fish.", line)
    del replies["Same again"]  # In mid-game it is about the drinks.
    assert len(replies) > 40
    assert [line for line, reply in replies.items() if not reply or "sorry" in reply.lower()] == []
