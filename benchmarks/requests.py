"""Says each blind line to a referee in mid-game, and compares what comes of it with what its label asks for."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.options import Options
from companion.parsing.parser import Meaning
from companion.referee.view import View
from companion.store.games import Archive
from companion.understanding.meaning import Understood, labelled
from simulation.table import Table
from training.corpus import NAMES, Line, read
from training.judge import expected

BLIND = Path(__file__).parents[1] / "training" / "blind"
SO_FAR = ("One.", "Two.", "One.", "Two.", "Sam, any nines?", "Here you go.")
BEFORE = {"missed": ("Leo, any sevens?", "Go fish."), "gave": ("Leo, any sevens?", "Here you go.")}
# These requests make sense only after something else has been said.
PRELUDES = {
    "wet": tuple(f"{name} is driving." for name in NAMES),
    "redo": ("Undo.",),
    "resume": ("Ref, pause.",),
    "stop_repeating_asks": ("Ref, say every ask again.",),
    **dict.fromkeys(["rematch", "delete_game", "last_winner"], ("Ref, let's stop here.",)),
}


def table_for(line: Line, folder: Path) -> Table:
    if line.context == "setup":
        table = Table(None, archive=Archive(folder, print))
        table.say("Maya, Leo, Sam and Grandma, the drinking game.", "Not yet.")
        return table
    table = Table(NAMES, "drinking", archive=Archive(folder, print))
    table.say(*SO_FAR, *BEFORE.get(line.context, ()), *PRELUDES.get(line.intent, ()))
    table.count_up(table.sets)
    return table


def speaker_of(line: Line) -> int:
    """The speaker is someone whom the line does not name."""
    return next((player for player, name in enumerate(NAMES) if name not in line.text), 0)


def state(table: Table) -> View:
    """Returns all that the screens show of the game, without the referee's own words."""
    view = table.referee.view
    players = tuple(replace(player, drinks_now="", said_as=player.said_as.casefold()) for player in view.players)
    return replace(view, players=players, said="", subtitle="", last_move="", question=None, prompt=None)


def agree(table: Table, speaker: int, reply: str) -> str:
    """Says yes if the referee is checking, and returns its last words."""
    question = table.referee.question
    checking = question and question.about not in ("ready", "count_up", "drinking") and "Yes" in question.choices
    return table.say(f"{NAMES[speaker]}: Yes.") if checking else reply


def measure(options: Options, blind: Path = BLIND) -> None:
    marks: Counter[str] = Counter()
    for number, line in enumerate(read(blind / "requests.tsv")):
        heard, told = (table_for(line, options.scratch / f"{each}-{number}") for each in ("heard", "told"))
        before, speaker, acts = state(heard), speaker_of(line), tuple(expected(line))
        told.give(Understood(line.text, (Meaning(acts),), "act", labelled(speaker, len(NAMES)), addressed=True))
        wanted = agree(told, speaker, told.wait(3.5))
        reply = heard.say(f"{NAMES[speaker]}: {line.text}")
        found = {"silence": not reply, "a change that was not asked for": state(heard) not in (before, state(told))}
        if line.intent != "unclear":
            first, reply = reply, agree(heard, speaker, reply)
            found["not done"] = (reply.casefold(), state(heard)) != (wanted.casefold(), state(told))
            marks.update({"can be done": 1, "done after a yes": reply != first and not found["not done"]})
        if faults := [fault for fault, so in found.items() if so]:
            print(f"{', '.join(faults)}: {line.label}: {line.text} -> {reply}")
        marks.update(["lines", *faults])
    print(dict(marks))

    marks.clear()
    for number, line in enumerate(read(blind / "water.tsv")):
        table, speaker = table_for(line, options.scratch / f"water-{number}"), speaker_of(line)
        reply = table.say(f"{NAMES[speaker]}: {line.text}")
        right = table.game.dry == ({speaker} if line.intent == "dry" else set())
        marks[f"{'stopping' if line.intent == 'dry' else 'other remarks'}, {'right' if right else 'wrong'}"] += 1
        if not right:
            print(f"{line.label}: {line.text} -> {reply}")
    print(dict(marks))
