"""Presents Go Fish, in its family and drinking forms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from companion.cards.english import answers, asking_for, asking_for_anything, card_name
from companion.game.deck import COURT
from companion.game.moves import Book, Giver, LastSet, Owner, Player, SetChange, Treat, Turn
from companion.game.repairs import Edit
from companion.game.rules import Rules
from companion.game.table import Caught, Hit, Laid, Missed, Wanted, left_of
from companion.parsing.commands import Request
from companion.presenters.presenter import Caption, Do, Presenter, SmallPrint
from companion.presenters.question import Question, which_player, which_rank, yes_or_no
from companion.vocabulary import counted, listed, number, plural, set_word
from companion.wording import explanations
from companion.wording.announcements import Announcement, Changes
from companion.wording.descriptions import the_deal
from companion.wording.lines import fragment

PRICED = {Hit: "hit", Missed: "miss", Caught: "set"}
NAMING: dict[Wanted, type[Turn | Giver | Owner]] = {"turn": Turn, "giver": Giver, "owner": Owner}


class GoFishPresenter(Presenter):
    SIP = fragment("sip")
    explain = staticmethod(explanations.explain)
    in_brief = staticmethod(explanations.in_brief)

    @staticmethod
    def prices(rules: Rules) -> Iterable[str]:
        return explanations.prices(rules).values()

    @property
    def _set(self) -> str:
        return set_word(self.game.rules.set_size)

    # What it says

    def opening(self) -> str:
        """In a game of pairs, who starts is said later, once the opening pairs have been counted."""
        deal = the_deal(self.game, self.say)
        return deal if self.game.rules.plays_pairs else f"{deal} {self.say('first', name=self.game.names[0])}"

    def announcement(self, changes: Changes) -> str:
        return Announcement(self.game, changes, self.say, self.drinks).text()

    def score(self) -> str:
        table, names = self.game.table, self.game.names
        if not table.sets:
            return self.say("no-score", set=self._set)
        first, *rest = sorted(range(len(names)), key=table.count, reverse=True)
        best = self._hedged(first, counted(table.count(first), self._set))
        others = (f"{names[player]} {self._hedged(player, number(table.count(player)))}" for player in rest)
        return fragment("score", scores=", ".join([fragment("has-count", name=names[first], count=best), *others]))

    def _hedged(self, player: Player, count: str) -> str:
        table = self.game.table
        if any(laid.guessed for laid in table.sets_of(player)):
            return fragment("probably", count=count)
        at_least = player in table.belief.may_have_more and table.count(player)
        return fragment("at-least", count=count) if at_least else count

    def next_up(self) -> str:
        ask, names = self.game.table.ask, self.game.names
        if ask is None:
            return self.say("turn", name=names[self.game.table.turn])
        if ask.target is None:
            return self.say("waiting-anyone", name=names[ask.asker])
        return self.say("waiting", name=names[ask.asker], who=names[ask.target])

    def nudge(self) -> str:
        ask, names = self.game.table.ask, self.game.names
        if ask is None:
            return self.say("nudge-ask", name=names[self.game.table.turn])
        if ask.target is None or ask.rank is None:
            return self.say("nudge-answer-any", asker=names[ask.asker])
        return self.say("nudge-answer", name=names[ask.target], question=asking_for(ask.rank, self.game.deck))

    def example(self) -> str:
        table, names, deck = self.game.table, self.game.names, self.game.deck
        if table.ask:
            yes, no = answers(deck)
            return self.say("example-own-answer", yes=yes, no=no) if yes and no else self.say("example-answer")
        name, neighbour = names[table.turn], names[left_of(table.turn, table.seating, table.out)]
        # The example gives no hand away, as it uses the first listed card in play, and never one that was learnt.
        ranks = [rank for rank in self.game.rules.deck.ranks if rank in table.ranks]
        if not ranks:
            question = asking_for_anything(deck)
            return self.say(
                "example-ask" if question else "example-any-card", name=name, other=neighbour, example=question
            )
        short = deck.of_playing_cards
        question = f"any {plural(ranks[0])}?" if short else asking_for(ranks[0], deck)
        return self.say("example-ask", name=name, example=f"{neighbour}, {question}")

    def _on_the_table(self, request: Request) -> str:
        table, say = self.game.table, self.say
        if request is Request.POND_SIZE:
            if not table.pond:
                return say("pond-uncounted")
            key = "pond-dry" if not table.pond.most else "pond-size"
            return say(key, cards=counted(round(table.pond.middle), fragment("card")))
        lines = []
        for player in table.seating:
            ranks = [card_name(laid.rank, self.game.deck).many for laid in table.sets_of(player) if laid.rank]
            unnamed = [counted(more, self._set)] if (more := table.count(player) - len(ranks)) else []
            if ranks or unnamed:
                lines.append(say("has-sets", name=self.game.names[player], sets=listed([*ranks, *unnamed])))
        return " ".join(lines) or say("no-score", set=self._set)

    def _prices(self) -> list[str]:
        events, prices = self.game.table.events, explanations.prices(self.game.rules)
        kinds = [PRICED[type(event)] for event in events if type(event) in PRICED]
        if (self.game.rules.plays_pairs and "hit" in kinds) or not events:
            kinds.append("set")
        return [prices[kind] for kind in dict.fromkeys(kinds) if kind in prices]

    # What it shows

    def _caption_in_play(self) -> Caption:
        table, names = self.game.table, self.game.names
        if (ask := table.ask) is None:
            caption = Caption(names[table.turn], fragment("caption-turn"), (table.turn,))
            return caption._replace(awaiting="ask_or_catch" if table.fishing else "ask")
        whom = "" if ask.target is None else f" {names[ask.target]}"
        what = fragment("caption-for", ranks=card_name(ask.rank, self.game.deck).many) if ask.rank else ""
        if ask.rank and self.game.deck.question:
            what = fragment("caption-own-question", question=asking_for(ask.rank, self.game.deck))
        return Caption(names[ask.asker], fragment("caption-asking", whom=whom, what=what), (ask.asker,), "answer")

    def _things_to_do(self) -> Iterator[SmallPrint]:
        table, names = self.game.table, self.game.names
        match table.events[-1:]:
            case [Missed(ask, drew=True)]:
                yield SmallPrint(self.say("caption-fish", name=names[ask.asker]), ask.asker)
        for player, cards in table.refills:
            yield SmallPrint(self.say("refill", name=names[player], cards=number(cards)), player)

    # What it asks

    def question(self, about: Wanted, do: Do) -> Question | None:
        game, table, say, players = self.game, self.game.table, self.say, self.present()
        match about:
            case "turn" | "giver" | "owner":
                move, rank = NAMING[about], table.sets[-1].rank if about == "owner" else None
                question = which_player(about, say(f"who-{about}", set=self._set), players, lambda each: do(move(each)))
                return replace(question, optional=True, rank=rank)
            case "asked":
                question = which_player(about, say("who-asked"), players, lambda player: do(Edit(player=player)))
                return replace(question, default=partial(do, Request.WHOSE_TURN))
            case "shark":
                text, nobody = say("who-shark", name=game.names[table.turn]), (fragment("nobody"), partial(do, None))
                question = which_player(about, text, self.present(game.dry), lambda player: do(Treat(player)), nobody)
                return replace(question, standing=True)
            case "laid":
                return self._is_it_laid(table.suspected[0], do)
            case "rank" if table.unpriced_set:
                return self._which_rank(table.unpriced_set.player, do)
            case "last_set":
                leaders, unsure = {player: game.names[player] for player in table.leaders}, partial(do, LastSet(None))
                text = say("who-last-set", names=listed(leaders.values()), set=self._set)
                nobody = fragment("not-sure"), unsure
                question = which_player("owner", text, leaders, lambda player: do(LastSet(player)), nobody)
                return replace(question, default=unsure)
        return None

    def _is_it_laid(self, laid: Laid, do: Do) -> Question:
        player, rank, name = laid.player, laid.rank, self.game.names[laid.player]
        of = fragment("of", ranks=card_name(rank, self.game.deck).cards) if rank else ""
        text = self.say("is-it-laid", name=name, set=self._set, of=of)
        stands, never_laid = SetChange(player, rank, player, rank), SetChange(player, rank, None, None)
        question = yes_or_no("laid", text, partial(do, stands), partial(do, never_laid))
        return replace(question, optional=True, player=name, rank=rank)

    def _which_rank(self, player: Player, do: Do) -> Question:
        """Only a court card changes the price, so the other ranks are kept out of the way."""
        name, ranks = self.game.names[player], self.game.table.ranks
        text = self.say("which-rank", name=name, set=self._set)
        question = which_rank("rank", text, ranks, self.game.deck, lambda rank: do(Book(player, rank, another=True)))
        choices = (choice._replace(rare=choice.reply.rank not in COURT) for choice in question.choices)
        return replace(question, choices=tuple(choices), player=name)
