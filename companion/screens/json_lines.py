"""The JSON that other programs read. Each key is written out, so that changing a class cannot change the format."""

from typing import Any

from companion.referee.view import QuestionView, View

Json = dict[str, Any]


def state(view: View, at: float, speaker: str | None, question: QuestionView | None) -> Json:
    return {
        "type": "state",
        "at": round(at, 2),
        "speaker": speaker,
        "turn": None if view.turn is None else view.players[view.turn].name,
        "over": view.over,
        "players": _players(view),
        "question": question and _question(question),
    }


def summary(view: View) -> Json:
    winners = [player.name for player in view.players if player.winner]
    return {"type": "summary", "over": view.over, "winners": winners, "players": _players(view)}


def _players(view: View) -> list[Json]:
    dealt = view.players if view.phase != "setup" else ()
    return [
        {"name": player.name, "sets": len(player.sets), "sips": player.sips or 0}
        | ({"guessed": len(player.guesses)} if player.guesses else {})
        for player in dealt
    ]


def _question(question: QuestionView) -> Json:
    known = {"player": question.player, "rank": question.rank}
    details = {key: value for key, value in known.items() if value is not None}
    return {"about": question.about, **details, "text": question.text, "choices": list(question.choices)}
