"""Makes sure of a spoken change before it becomes a fact: who "I" is, and whether it was really asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.game.log import Dry
from companion.game.moves import Leave, Player
from companion.parsing.commands import Act, Adjust, Choose, Propose, Reply, Unsure, unchecked
from companion.presenters.checks import check
from companion.presenters.question import nothing, yes_or_no
from companion.referee.drinkers import Drinkers
from companion.referee.roster import Roster
from companion.referee.scorekeeper import Scorekeeper


class Checker:
    def __init__(self, keeper: Scorekeeper, roster: Roster, drinkers: Drinkers, apply: Callable[[Act], None]) -> None:
        """`apply` takes an act as a fact."""
        self._talk, self._game, self._presenter = keeper.talk, keeper.game, keeper.presenter
        self._roster, self._drinkers, self._apply = roster, drinkers, apply

    def hear(self, act: Act, speaker: Player | None) -> None:
        said = unchecked(act)
        # A game with no drinks heeds only a plain word that someone is not drinking, since one with them may follow.
        if not (isinstance(said, Dry) and self._game.rules.drinks == "none") or (said is act and said.dry):
            self._talk.once_it_knows_who(act, speaker, self._presenter.present(), self._apply_or_ask)

    def _apply_or_ask(self, act: Act, who: Reply) -> None:
        game, said = self._game, unchecked(act)
        apply = partial(self._apply, said)
        match said:
            case Dry(player, dry=False) if player in game.dry:
                self._drinkers.hear_of_drinking_again(player, game, who, said is act, apply)
            case Dry(player, dry=False):
                self._talk.say("not-on-water", name=game.names[player])
            case _ if not isinstance(act, Unsure) or self._is_harmless(said):
                apply()
            case Dry(player) if player == who.player:
                self._roster.stop_drinking(player)  # Telling someone to drink who has said no is the worse mistake.
                self._drinkers.ask("is-drinking", player, game, partial(self._apply, Dry(player, dry=False)))
            case Dry(player):  # Someone else's hint may be only a remark, so it spares nobody by itself.
                question = yes_or_no(
                    "drinking", self._talk.lines("is-drinking", name=game.names[player]), nothing, apply
                )
                self._talk.ask(replace(question, player=game.names[player], insists=True))
            case Leave(player):
                question = yes_or_no("leaving", check(said, game.names, game.rules_now), apply)
                self._talk.ask(replace(question, player=game.names[player]))
            case _:
                self._talk.ask(yes_or_no("change", check(said, game.names, game.rules_now), apply))

    def _is_harmless(self, act: Act) -> bool:
        """Tells whether the act is already so, or leads to a question of its own."""
        match act:
            case Dry(player):
                return player in self._game.dry
            case Leave(player):
                return player in self._game.table.left
            case Adjust(what="sips") | Propose() if self._game.rules.drinks == "none":
                return act.what != "deal"  # It will only be refused.
        return isinstance(act, Choose) and act.game is not None
