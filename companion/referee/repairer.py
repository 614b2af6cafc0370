"""Carries out the repairs that the table asks for and reads them back, or says why one cannot be right."""

from companion.cards.english import card_name
from companion.errors import Problem
from companion.game import repairs
from companion.game.game import Game, with_terms
from companion.game.log import Agree, Amend, Fact, Recast
from companion.game.moves import AddSips, Deny, LastSet, Owner, SetChange, SetCorrection, Tally, Turn, players_in
from companion.game.repairs import Edit
from companion.options.rulebook import Rulebook, check_table
from companion.parsing.commands import Act, Adjust, Choose, Propose, Request
from companion.presenters.checks import edited_to
from companion.referee.inputs import Change
from companion.referee.scorekeeper import Scorekeeper
from companion.referee.terms import term_for
from companion.vocabulary import counted, number, set_word
from companion.wording.descriptions import title
from companion.wording.explanations import own_terms
from companion.wording.lines import fragment


def about_the_finished_game(act: Act, finished: Game, rematch: Game) -> bool:
    """Tells whether an act is a repair that finds nothing to mend in a rematch that has only been dealt."""
    rules, ranks = rematch.rules, [laid.rank for laid in rematch.table.sets]
    match act:
        case Request.UNDO | Edit():
            return not rematch.begun
        case Owner(rank=str(rank)) | Deny(rank=str(rank)):  # A set that was only counted may be of any rank.
            in_the_finished_game = any(laid.rank in (rank, None) for laid in finished.table.sets)
            return in_the_finished_game and not {rank, None}.intersection(ranks)
        case Owner() | Deny() | LastSet():
            return not ranks
        case Tally(count=count):
            return not rules.plays_pairs or count > rules.hand_size(len(rematch.names)) // 2
        case Adjust("sets", "add"):
            return not rules.plays_pairs
        case Adjust(how="remove"):
            return not rematch.begun
    return False


class Repairer:
    def __init__(self, keeper: Scorekeeper, rulebook: Rulebook) -> None:
        self._keeper, self._talk, self._game, self._rulebook = keeper, keeper.talk, keeper.game, rulebook

    def undo_or_redo(self, request: Request) -> None:
        find, read_back = (repairs.undo, "undone") if request is Request.UNDO else (repairs.redo, "redone")
        if (entry := find(self._game)) is None:
            return self._talk.say(f"nothing-to-{request}")
        # The move can be found only while it stands, which is before an undo and after a redo.
        undone = self._keeper.presenter.recall(entry.entry)
        self._keeper.repair(entry, read_back="")
        redone = self._keeper.presenter.recall(entry.entry)
        return self._talk.say(read_back, what=undone or redone or fragment("a-change"))

    def adjust(self, act: Adjust) -> None:
        game, talk, player = self._game, self._talk, act.player
        had = game.table.count(player) if act.what == "sets" else game.table.sips[player]
        wanted = max(0, {"add": had + act.count, "remove": had - act.count, "make": act.count}[act.how])
        if act.what == "sets":
            return self._correct_sets(Tally(player, wanted))
        if game.rules.drinks != "counted":
            return talk.say("not-in-this-game" if game.rules.drinks == "none" else "never-counted")
        if wanted > had and player in game.dry:
            return talk.say("dry", name=game.names[player])
        self._keeper.repair(Fact((AddSips(player, wanted - had),)), read_back="")
        if wanted < had and player not in game.dry:
            return None  # The announcement says how many came off.
        sips = counted(game.table.sips[player], self._keeper.presenter.SIP)
        added = number(game.table.sips[player] - had) if game.table.sips[player] > had else ""
        return talk.say("sips-added" if added else "sips-now", name=game.names[player], sips=sips, count=added)

    def agree(self, proposal: Propose) -> None:
        game = self._game
        try:
            term = term_for(proposal, game.rules, len(game.names))
        except Problem as problem:
            return self._talk.tell(str(problem))
        terms = own_terms(with_terms(game.rules, [term]), game.names, [term])
        return self._keeper.repair(Agree((term,)), " ".join([self._talk.lines("changed"), *terms]))

    def change(self, tap: Change) -> None:
        self._amend(repairs.tapped_change(self._game, tap.entry, tap.place, tap.moves), self._talk.lines("changed"))

    def repair(self, act: Edit | Turn | Choose | SetCorrection) -> None:
        table, say = self._game.table, self._talk.lines
        match act:
            case Edit(answer=answer, rank=None) if answer and table.ask:  # The ask is still open, so this answers it.
                self._keeper.play(Fact((answer,)))
            case Edit():
                self._edit(act)
            case Turn() if table.ended:
                self._talk.say("game-over")
            case Turn(player):
                name = self._game.names[player]
                self._keeper.repair(Fact((act,)), say("agreed" if table.turn == player else "changed", name=name))
            case Choose():
                self._change_rules(act)
            case LastSet(player) if len(table.leaders) > 1:
                self._keeper.repair(Fact((act if player in table.leaders else LastSet(None),)), read_back="")
            case LastSet(player):
                self._correct_sets(*([] if player is None else [Owner(player)]))
            case _:
                self._correct_sets(act)

    def _edit(self, edit: Edit) -> None:
        say, amendment = self._talk.lines, repairs.spoken_change(self._game, edit)
        if edit.passed and not amendment:  # Nobody had said that the player fell short, so this was only a report.
            return
        what = edited_to(edit, self._game.names, self._game.deck)
        self._amend(amendment, say("did-not-fail", name=what) if edit.passed else say("changed-to", what=what))

    def _amend(self, amendment: Amend | None, read_back: str) -> None:
        if amendment is None:
            return self._talk.say("nothing-to-change")
        then = next(each.before.table for each in self._game.backwards() if each.step.entry == amendment.entry)
        for player in (player for move in amendment.moves for player in players_in(move)):
            if player not in then.seating or player in then.left:
                return self._talk.say("not-there-then", name=self._game.names[player])
        return self._keeper.repair(amendment, read_back)

    def _correct_sets(self, *moves: SetCorrection) -> None:
        talk, game, word = self._talk, self._game, set_word(self._game.rules.set_size)
        read_back, known = talk.lines("changed"), [laid[:2] for laid in (*game.table.sets, *game.table.suspected)]
        match moves:
            case [Owner(rank=None) | Deny(rank=None) as move]:
                moves = repairs.about_the_last_set(game.table, move)
            case [Owner(rank=str(rank)) | Deny(rank=str(rank))] if not game.rules_now.has_rank(rank):
                return talk.say("not-in-deck", ranks=card_name(rank, game.deck).cards)
            case [Owner(player, str(rank))]:
                read_back = talk.lines("owned", name=game.names[player], ranks=card_name(rank, game.deck).cards)
            case [Deny(str(rank))]:
                read_back = talk.lines("denied", set=word, ranks=card_name(rank, game.deck).cards)
            case [SetChange(player, rank)] if (player, rank) not in known:
                moves = ()
            case [SetChange(rank=old, new_rank=str(rank))] if rank in set(game.deck.ranks) - {old, *game.table.ranks}:
                return talk.say("rank-down", ranks=card_name(rank, game.deck).cards)
            case [Tally(count=count)] if count > game.rules_now.total_sets:
                return talk.say("too-many-sets", sets=counted(game.rules_now.total_sets, word))
            case [Tally(player, count)] if game.table.count(player) == count:
                read_back = talk.lines("has-sets", name=game.names[player], sets=counted(count, word))
        if not (moves and game.rules.has_sets):
            return talk.say("nothing-to-change")
        return self._keeper.repair(Fact(moves), read_back)

    def _change_rules(self, choice: Choose) -> None:
        talk, rules, rulebook = self._talk, self._game.rules, self._rulebook
        if self._game.table.sets and not choice.meant:
            return talk.say("rules-locked", set=set_word(rules.set_size), rule=(choice.rule or "").replace("-", " "))
        preset = choice.game or rules.name
        try:
            house = rulebook.adding(rules.house, choice.rule) if choice.rule else rulebook.fitting(preset, rules.house)
            house = tuple(name for name in house if choice.wanted or name != choice.rule)
            new = rulebook.rules(preset, house, len(self._game.begin.names), rulebook.chosen_deck(rules))
            check_table(with_terms(new, self._game.terms), len(self._game.begin.names))
        except Problem as problem:
            return talk.tell(str(problem))
        return self._keeper.repair(Recast(new), talk.lines("changed-to", what=title(new)))
