"""Deletes saved games, after a yes. Even a tap is checked, since a second one would delete another game."""

from collections.abc import Sequence

from companion.errors import Problem
from companion.presenters.question import yes_or_no
from companion.referee.evening import Evening
from companion.referee.host import Archive
from companion.vocabulary import listed


def offer_to_delete_the_last_game(evening: Evening) -> None:
    talk, archive = evening.talk, evening.host.archive
    if not (archive and (last := archive.last_played())):
        return talk.say("nothing-to-delete")
    name, game = last
    winners = game.announced.winners if game.announced else ()
    text = talk.lines("confirm-delete-won" if winners else "confirm-delete", names=listed(winners or game.names))
    return _offer(evening, archive, [name], text)


def offer_to_delete_every_game(evening: Evening) -> None:
    talk, archive = evening.talk, evening.host.archive
    if not (archive and (names := archive.past())):
        return talk.say("nothing-to-delete")
    return _offer(evening, archive, names, talk.lines("confirm-delete-all"))


def _offer(evening: Evening, archive: Archive, names: Sequence[str], question: str) -> None:
    talk = evening.talk

    def delete() -> None:
        try:
            for name in names:
                archive.delete(name)
            talk.say("deleted")
        except Problem as problem:
            talk.tell(str(problem))
        evening.forget_deleted_games()
        evening.stage.prompt()

    def keep() -> None:
        talk.say("not-deleted")
        evening.stage.prompt()

    talk.ask(yes_or_no("delete_game", question, delete, keep, default=keep))
