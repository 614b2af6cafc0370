"""Before the game: who is playing, and by which rules."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from companion.errors import Problem
from companion.game.game import Game
from companion.game.log import Alias, Begin, Dry, Entry
from companion.game.moves import Turn
from companion.language import names
from companion.language.commands import Act, Choose, Drop, Join, Names, Rename, Reply, Request
from companion.language.describing import title
from companion.language.vocabulary import listed
from companion.language.words import sounds_of
from companion.referee.desk import Desk
from companion.referee.questions import Question
from companion.store.rulebook import Rulebook


@dataclass(frozen=True)
class Plan:
    """A game that is about to begin."""

    names: tuple[str, ...] = ()
    preset: str = "family"
    house: tuple[str, ...] = ()
    dry: frozenset[str] = frozenset()
    aliases: dict[str, str] = field(default_factory=dict)  # "Daddy": "Tom"

    @classmethod
    def like(cls, game: Game) -> "Plan":
        staying = tuple(name for seat, name in enumerate(game.names) if seat not in game.table.left)
        return cls(
            staying if len(staying) > 1 else game.names,
            game.rules.name,
            game.rules.house,
            frozenset(game.names[seat] for seat in game.dry),
            {alias: game.names[seat] for alias, seat in game.aliases.items()},
        )

    def renamed(self, old: str, new: str) -> "Plan":
        def mended(name: str) -> str:
            return new if name == old else name

        aliases = {word: mended(name) for word, name in self.aliases.items()}
        return replace(
            self, names=tuple(map(mended, self.names)), dry=frozenset(map(mended, self.dry)), aliases=aliases
        )

    def begin(self, rulebook: Rulebook) -> Begin:
        """Raises a problem if this game cannot be played."""
        players = names.checked(self.names)
        return Begin(rulebook.rules(self.preset, self.house, len(players)), players)

    def introductions(self, players: tuple[str, ...]) -> list[Entry]:
        """What the log of a game between these players should be told. Names match by sound."""
        seats = {sounds_of(name): seat for seat, name in enumerate(players)}
        return [
            *(Dry(seats[sounds_of(name)]) for name in sorted(self.dry) if sounds_of(name) in seats),
            *(Alias(seats[sounds_of(name)], word) for word, name in self.aliases.items() if sounds_of(name) in seats),
        ]


class Setup:
    def __init__(self, desk: Desk, plan: Plan, last: Plan | None, start: Callable[[Plan], None]) -> None:
        self.plan = plan
        self._desk, self._last, self._start = desk, last, start

    def greet(self) -> None:
        if self.plan.names:
            self._read_back()
        else:
            self._desk.say("who-plays-again" if self._last else "who-plays")

    def take(self, acts: tuple[Act, ...]) -> None:
        plan = self.plan
        try:
            for act in acts:
                plan = self._changed(plan, act)
            names.checked(plan.names)
            self._desk.rulebook.rules(plan.preset, plan.house)
        except Problem as problem:
            self._desk.questions.drop()
            self._desk.tell(str(problem))
            return
        self.plan = plan
        if Request.REMATCH in acts and self._last:
            self._start(plan)
        else:
            self._read_back()

    def _changed(self, plan: Plan, act: Act) -> Plan:
        said = self.plan.names  # seats are as they were when the utterance began
        match act:
            case Request.REMATCH:
                if self._last is None:
                    raise Problem(self._desk.lines("no-last-game"))
                return self._last
            case Names(given):
                return replace(plan, names=given)
            case Join(word):
                return replace(plan, names=(*plan.names, word))
            case Drop(seat):
                return replace(plan, names=tuple(name for name in plan.names if name != said[seat]))
            case Rename(seat, word):
                return plan.renamed(said[seat], word)
            case Turn(seat) if said[seat] in plan.names:
                first = plan.names.index(said[seat])
                return replace(plan, names=plan.names[first:] + plan.names[:first])
            case Dry(seat, dry):
                return replace(plan, dry=plan.dry | {said[seat]} if dry else plan.dry - {said[seat]})
            case Alias(seat, word):
                self._desk.say("alias", alias=word, name=said[seat])
                return replace(plan, aliases=plan.aliases | {word: said[seat]})
            case Choose(game=str(game)):
                return replace(plan, preset=game, house=self._desk.rulebook.fitting(game, plan.house))
            case Choose(rule=str(rule), wanted=True):
                return replace(plan, house=self._desk.rulebook.adding(plan.house, rule))
            case Choose(rule=str(rule)):
                return replace(plan, house=tuple(name for name in plan.house if name != rule))
        return plan

    def _read_back(self) -> None:
        desk, plan = self._desk, self.plan
        desk.questions.drop()
        try:
            rules = desk.rulebook.rules(plan.preset, plan.house, len(plan.names) if len(plan.names) > 1 else None)
        except Problem as problem:
            desk.tell(str(problem))
            return
        game = title(rules, desk.lines)
        if len(plan.names) < 2:
            desk.say("more-names" if plan.names else "read-back-rules", game=game)
            return
        for name in sorted(plan.dry & set(plan.names)) if rules.drinks != "none" else ():
            desk.say("dry", name=name)
        text = desk.lines("read-back", names=listed(plan.names), game=game)
        desk.ask(Question(text, "yes", self._confirmed, ignored=lambda: self._start(self.plan)))

    def _confirmed(self, reply: Reply) -> None:
        if reply.yes:
            self._start(self.plan)
        else:
            self.plan = replace(self.plan, names=())
            self._desk.say("who-plays")
