"""Carries out the repairs that the table asks for, and reads them back."""

from collections.abc import Sequence

from companion.errors import Problem
from companion.game import repair_targets
from companion.game.latest_moves import replacement
from companion.game.log import Recast, certain
from companion.game.moves import Deny, Move, Owner, SetChange, SetCorrection, Tally, Turn
from companion.game.repair_targets import Edit
from companion.parsing.commands import Choose
from companion.referee.scorekeeper import Scorekeeper
from companion.vocabulary import counted, number, plural
from companion.wording.descriptions import set_word, title


class Repairer:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._session, self._game = keeper, keeper.session, keeper.game

    def undo(self) -> None:
        if entry := repair_targets.undo(self._game):
            self._keeper.repair(entry, self._session.lines("undone"))
        else:
            self._session.say("nothing-to-undo")

    def redo(self) -> None:
        if entry := repair_targets.redo(self._game):
            self._keeper.repair(entry, self._session.lines("redone"))
        else:
            self._session.say("nothing-to-redo")

    def edit(self, edit: Edit) -> None:
        say, game = self._session.lines, self._game
        if edit.answer and edit.rank is None and game.table.ask:
            self._keeper.observe(certain(edit.answer, at=self._session.now))
        elif entry := repair_targets.amendment(game, edit):
            name = None if edit.player is None else game.names[edit.player]
            what = (edit.rank and plural(edit.rank)) or name or (edit.count and number(edit.count))
            self._keeper.repair(entry, say("changed-to", what=what) if what else say("changed"))
        else:
            self._session.say("nothing-to-change")

    def replace(self, entry: int, place: int, moves: Sequence[Move]) -> None:
        if amendment := replacement(self._game, entry, place, moves):
            self._keeper.repair(amendment, self._session.lines("changed"))
        else:
            self._session.say("nothing-to-change")

    def turn(self, move: Turn) -> None:
        say, table = self._session.lines, self._game.table
        agreed = table.turn == move.player and not table.ask
        self._keeper.repair(certain(move, at=self._session.now), say("agreed" if agreed else "changed"))

    def correct_sets(self, *moves: SetCorrection) -> None:
        session, game = self._session, self._game
        read_back = session.lines("changed")
        match moves:
            case [Owner(rank=None) | Deny(rank=None) as move]:
                moves = repair_targets.about_the_last_set(game.table, move)
            case [Owner(rank=str(rank)) | Deny(rank=str(rank))] if rank not in game.rules.ranks:
                return session.say("not-in-deck", ranks=plural(rank))
            case [SetChange(player, rank)] if (player, rank) not in game.table.sets:
                moves = ()
            case [SetChange(rank=old, new_rank=str(rank))] if rank not in (old, *game.table.ranks):
                return session.say("rank-down", ranks=plural(rank))
            case [Tally(player, count)] if game.table.count(player) == count:
                read_back = session.lines(
                    "has-sets", name=game.names[player], sets=counted(count, set_word(game.rules))
                )
        if not moves:
            return session.say("nothing-to-change")
        return self._keeper.repair(certain(*moves, at=session.now), read_back)

    def change_rules(self, choice: Choose) -> None:
        session, rules, rulebook = self._session, self._game.rules, self._session.rulebook
        if self._game.table.sets and not choice.meant:
            return session.say("rules-locked", set=set_word(rules), rule=(choice.rule or "").replace("-", " "))
        preset = choice.game or rules.name
        try:
            house = rulebook.adding(rules.house, choice.rule) if choice.rule else rulebook.fitting(preset, rules.house)
            new = rulebook.rules(preset, house, len(self._game.begin.names), rules.deck.pictures)
        except Problem as problem:
            return session.tell(str(problem))
        if new.game != rules.game:
            return session.say("other-game")
        return self._keeper.repair(Recast(new), session.lines("changed-to", what=title(new)))
