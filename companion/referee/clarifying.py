"""What the referee asks during play, and what each reply amounts to."""

from msgspec import Struct
from msgspec.structs import replace

from companion.game.game import Game
from companion.game.log import Dry
from companion.game.moves import (
    Ask,
    Book,
    Giver,
    Highest,
    King,
    LastSet,
    Leave,
    Owner,
    Player,
    SetChange,
    Slowest,
    Treat,
    Turn,
)
from companion.game.repairs import Edit
from companion.game.table import Laid, Missed, Table, Wanted
from companion.parsing.commands import Act, Likely, Reply, Request
from companion.referee.allowance import Allowance
from companion.referee.questions import About, Question
from companion.referee.session import Session
from companion.understanding.meaning import Understood
from companion.vocabulary import counted, listed, plural
from companion.wording.announcements import LIKELY
from companion.wording.descriptions import set_word, sip_word
from companion.wording.lines import fragment

REPORTING = 3.0  # seconds for a Fish Pond table to report a round unasked
PLAYING = 12.0  # and to play one


class Clarifier:
    def __init__(self, session: Session, game: Game, allowance: Allowance) -> None:
        self._session, self._game, self._allowance = session, game, allowance
        self._unsure_of_the_turn = 0  # misses running
        self._dropped_at: Table | None = None
        self._asked_about: set[tuple[Wanted, tuple[Laid, ...]]] = set()  # each with the sets that raised it

    def after_move(self, before: Table) -> None:
        table, questions = self._game.table, self._session.questions
        waiting_to_ask = questions.open and not questions.spoken
        if any(isinstance(event, Missed) for event in table.events):
            self._unsure_of_the_turn = self._unsure_of_the_turn + 1 if table.belief.turn < LIKELY else 0
        if table.wanted not in (None, "laid") and (table.events or table.wanted != before.wanted or waiting_to_ask):
            self.ask_for(table.wanted)
        elif table.wanted == "laid" and not table.ask and ("laid", table.suspected[:1]) not in self._asked_about:
            self.ask_for("laid")
        elif self._unsure_of_the_turn > 1 and not table.ask:  # play has had its chance to settle it
            self.ask_for("turn")

    def when_quiet(self) -> None:
        """Asks what the result or a price waits on, however that came about."""
        table = self._game.table
        if self._session.questions.open or table.ask:
            return
        if table.wanted == "last_set":
            self._session.ask(self._about_the_tie())
        elif table.wanted == "rank" and table.unpriced_set and ("rank", table.sets) not in self._asked_about:
            self._asked_about.add(("rank", table.sets))
            self._session.ask(self._about_the_rank(table.unpriced_set))

    def after_water(self) -> None:
        """Someone who has just stopped drinking is no longer among the choices."""
        if (question := self._session.questions.open) and question.about == "shark":
            self._session.ask(self._question("shark"))

    def ask_for(self, wanted: Wanted | None) -> None:
        match wanted:
            case "laid" if self._allowance.spend():
                self._asked_about.add(("laid", self._game.table.suspected[:1]))
                self._session.ask(self._about_the_suspected(self._game.table.suspected[0]))
            case "giver" | "owner" | "turn" if self._allowance.spend():
                self._unsure_of_the_turn = 0
                self._session.ask(self._question(wanted))
            case "asked" | "shark":
                self._session.ask(self._question(wanted))
            case "highest" if self._game.table.events:
                self._session.ask(self._question(wanted), PLAYING)
            case "highest" | "slowest" | "king":
                self._session.ask(self._question(wanted), REPORTING / 2 if wanted == "king" else REPORTING)

    @property
    def standing_question(self) -> Question | None:
        """What the rules are waiting for, which no later move will settle."""
        table = self._game.table
        if table.wanted in ("shark", "highest", "slowest", "king", "prize") and table is not self._dropped_at:
            return self._question(table.wanted)
        return None

    def drop_standing_question(self) -> None:
        self._dropped_at = self._game.table

    def _question(self, about: About, act: Act | None = None) -> Question:
        game, table, say = self._game, self._game.table, self._session.lines
        if about == "king":
            return Question(about, say("any-king"), "yes", (say("yes"), say("no")))
        if about == "prize":
            text = say("give-out", name=game.names[table.winners[0]], sips=counted(table.prize, sip_word(game.rules)))
        else:
            text = say(f"who-{about}", name=game.names[table.turn], set=set_word(game.rules))
        spared = {*game.dry, *table.winners} if about in ("shark", "prize") else ()
        present = tuple(game.names[player] for player in table.seating if player not in (*table.left, *spared))
        rank = table.sets[-1].rank if about == "owner" and table.sets else None
        return Question(about, text, "player", present, rank=rank, act=act)

    def _about_the_suspected(self, laid: Laid) -> Question:
        say, name, word = self._session.lines, self._game.names[laid.player], set_word(self._game.rules)
        text = say("is-it-laid", name=name, set=word, of=fragment("of", ranks=plural(laid.rank)) if laid.rank else "")
        if_yes = SetChange(laid.player, laid.rank, laid.player, laid.rank)
        return Question("laid", text, "yes", (say("yes"), say("no")), name, laid.rank, if_yes)

    def _about_the_rank(self, laid: Laid) -> Question:
        name, choices = self._game.names[laid.player], tuple(map(plural, self._game.table.ranks))
        text = self._session.lines("which-rank", name=name, set=set_word(self._game.rules))
        return Question("rank", text, "rank", choices, name, act=Book(laid.player, another=True))

    def _about_the_tie(self) -> Question:
        level = tuple(self._game.names[player] for player in self._game.table.leaders)
        text = self._session.lines("who-last-set", names=listed(level), set=set_word(self._game.rules))
        return Question("owner", text, "player", level, act=LastSet(None))

    def about_the_speaker(self, act: Act) -> None:
        self._session.ask(self._question("speaker", act))

    def about_likely(self, likely: Likely) -> None:
        name = self._game.names[likely.player]
        if likely.leaving:
            self._session.confirm("leaving", self._session.lines("is-leaving", name=name), name, Leave(likely.player))
        else:
            ask_if_drinking(self._session, likely.player, name, "is-drinking")

    def about_doubt(self, understood: Understood) -> None:
        """ "Nines or fives?" where the doubt is that small, and otherwise "Say again?"."""
        if self._game.table.ended or not self._allowance.spend():
            return
        say, names = self._session.lines, self._game.names
        question = Question("move", say("say-again"))
        match [meaning.acts for meaning in understood.meanings[:2]]:
            case [[Ask() as one], [Ask() as other]] | [[Book() as one], [Book() as other]]:
                if one.rank and other.rank and one.rank != other.rank:
                    choices = plural(one.rank), plural(other.rank)
                    question = Question("move", say("this-or-that", choices=choices), "rank", choices, act=one)
                elif one.player is not None and other.player is not None:
                    choices = names[one.player], names[other.player]
                    question = Question("move", say("this-or-that", choices=choices), "player", choices, act=one)
        self._session.ask(question)


def ask_if_drinking(session: Session, player: Player, name: str, line: str = "is-drinking-again") -> None:
    session.confirm("drinking", session.lines(line, name=name), name, Dry(player, dry=False))


def said_by(act: Act, player: Player) -> Act:
    assert isinstance(act, Struct)
    return replace(act, player=player)


def meaning_of(question: Question, reply: Reply | None) -> Act | None:
    """What the reply amounts to, or the default where there was none."""
    reply = reply or Reply()
    match question.about, reply.player:
        case "highest", player:
            return Highest(player)
        case "slowest", player:
            return Slowest(player)
        case "king", _:
            return King(bool(reply.yes))
        case "owner", player if isinstance(question.act, LastSet):
            return LastSet(player)
        case "laid", _ if isinstance(question.act, SetChange) and reply.yes is not None:
            return question.act if reply.yes else replace(question.act, new_player=None, new_rank=None)
        case "move" | "rank", None if isinstance(question.act, Ask | Book) and reply.rank:
            return replace(question.act, rank=reply.rank)
        case "move" | "speaker", int(player) if question.act:
            return said_by(question.act, player)
        case "drinking" | "leaving", _ if reply.yes:
            return question.act
        case "asked", player:
            return Request.WHOSE_TURN if player is None else Edit(player=player)
        case "giver", int(player):
            return Giver(player)
        case "owner", int(player):
            return Owner(player)
        case "turn", int(player):
            return Turn(player)
        case "shark", int(player):
            return Treat(player)
        case "prize", int(player):
            return Treat(player, 1)
    return None
