"""Carries out the repairs that the table asks for, and reads them back."""

from collections.abc import Sequence

from companion.errors import Problem
from companion.game import repairs
from companion.game.game import Game
from companion.game.log import Amend, Fact, Recast
from companion.game.moves import Deny, LastSet, Move, Owner, SetChange, SetCorrection, Tally, Turn, players_in
from companion.game.repairs import Edit
from companion.parsing.commands import Act, Choose, Request
from companion.referee.scorekeeper import Scorekeeper
from companion.vocabulary import counted, number, plural
from companion.wording.descriptions import set_word, title


def about_the_finished_game(act: Act, finished: Game, dealt: Game) -> bool:
    """Whether it is a repair that finds nothing to mend in the rematch, which has only been dealt."""
    rules, ranks = dealt.rules, [laid.rank for laid in dealt.table.sets]
    match act:
        case Request.UNDO | Edit():
            return not dealt.begun
        case Owner(rank=str(rank)) | Deny(rank=str(rank)):  # An opening pair that was only counted may be of any rank.
            return not {rank, None}.intersection(ranks) and any(
                laid.rank in (rank, None) for laid in finished.table.sets
            )
        case Owner() | Deny() | LastSet():
            return not ranks
        case Tally(count=count):
            return not rules.plays_pairs or count > rules.hand_size(len(dealt.names)) // 2
    return False


class Repairer:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._session, self._game = keeper, keeper.session, keeper.game

    def undo(self) -> None:
        if entry := repairs.undo(self._game):
            self._keeper.repair(entry, self._session.lines("undone"))
        else:
            self._session.say("nothing-to-undo")

    def redo(self) -> None:
        if entry := repairs.redo(self._game):
            self._keeper.repair(entry, self._session.lines("redone"))
        else:
            self._session.say("nothing-to-redo")

    def edit(self, edit: Edit) -> None:
        say, game = self._session.lines, self._game
        if edit.answer and edit.rank is None and game.table.ask:
            self._keeper.observe(Fact((edit.answer,)))
            return
        amendment = repairs.spoken_change(game, edit)
        if edit.passed and not amendment:  # It was only a report.
            return
        name = None if edit.player is None or edit.passed else game.names[edit.player]
        what = (edit.rank and plural(edit.rank)) or name or (edit.count and number(edit.count))
        self._amend(amendment, say("changed-to", what=what) if what else say("changed"))

    def replace(self, entry: int, place: int, moves: Sequence[Move]) -> None:
        self._amend(repairs.tapped_change(self._game, entry, place, moves), self._session.lines("changed"))

    def _amend(self, amendment: Amend | None, read_back: str) -> None:
        if amendment is None:
            return self._session.say("nothing-to-change")
        then = next(each.before.table for each in self._game.backwards() if each.step.entry == amendment.entry)
        for player in (player for move in amendment.moves for player in players_in(move)):
            if player not in then.seating or player in then.left:
                return self._session.say("not-there-then", name=self._game.names[player])
        return self._keeper.repair(amendment, read_back)

    def turn(self, move: Turn) -> None:
        say, table = self._session.lines, self._game.table
        if table.ended:
            return self._session.say("game-over")
        return self._keeper.repair(Fact((move,)), say("agreed" if table.turn == move.player else "changed"))

    def correct_sets(self, *moves: SetCorrection) -> None:
        session, game, word = self._session, self._game, set_word(self._game.rules)
        read_back, known = session.lines("changed"), [laid[:2] for laid in (*game.table.sets, *game.table.suspected)]
        match moves:
            case [Owner(rank=None) | Deny(rank=None) as move]:
                moves = repairs.about_the_last_set(game.table, move)
            case [Owner(rank=str(rank)) | Deny(rank=str(rank))] if rank not in game.rules.ranks:
                return session.say("not-in-deck", ranks=plural(rank))
            case [SetChange(player, rank)] if (player, rank) not in known:
                moves = ()
            case [SetChange(rank=old, new_rank=str(rank))] if rank not in (old, *game.table.ranks):
                return session.say("rank-down", ranks=plural(rank))
            case [Tally(count=count)] if count > game.rules.total_sets:
                return session.say("too-many-sets", sets=counted(game.rules.total_sets, word))
            case [Tally(player, count)] if game.table.count(player) == count:
                read_back = session.lines("has-sets", name=game.names[player], sets=counted(count, word))
        if not moves or game.rules.game == "fish-pond":
            return session.say("nothing-to-change")
        return self._keeper.repair(Fact(moves), read_back)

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
