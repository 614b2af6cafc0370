"""Answers to the table's questions about the game."""

from companion.game.game import Game
from companion.game.table import Caught, Hit, Missed
from companion.parsing.commands import Request
from companion.parsing.hints import examples
from companion.referee.session import Session
from companion.vocabulary import listed
from companion.wording import descriptions
from companion.wording.drinks import Drinks
from companion.wording.explanations import in_brief, prices
from companion.wording.lines import Lines

PRICED = {Hit: "hit", Missed: "miss", Caught: "set"}


def answer(request: Request, game: Game, last_move: str, say: Lines) -> str:
    counts_sips = game.rules.drinks == "counted"
    match request:
        case Request.SIPS | Request.SCORE if game.rules.game == "fish-pond":
            return Drinks(game, say).tally(game.table)
        case Request.SIPS if counts_sips:
            return Drinks(game, say).tally(game.table)
        case Request.SCORE | Request.SIPS:
            return descriptions.score(game, say)
        case Request.WHO_WON | Request.END if game.table.winners:
            return say("won", names=listed(game.result().winners))
        case Request.DISPUTE:
            belief = [f"{last_move}." if last_move else "", descriptions.whose_turn(game, say)]
            return say("dispute", belief=" ".join(filter(None, belief)))
        case Request.UNCLEAR:
            return say("unclear")
        case Request.WHY:
            return _why(game, last_move, say)
        case Request.HOW_TO_PLAY:
            return in_brief(game.rules)
        case Request.HELP:
            return say("help", examples=" ".join(examples(game.names[game.table.turn], game.rules.game)))
    return descriptions.whose_turn(game, say)


def last_winner(session: Session) -> str:
    results = (saved.result for saved in session.archive.games()) if session.archive else ()
    winners = next((result.winners for result in results if result and result.winners), None)
    return session.lines("won-last-time", names=listed(winners)) if winners else session.lines("no-last-winner")


def _why(game: Game, last_move: str, say: Lines) -> str:
    if not last_move:
        return say("nothing-happened")
    table, costs = game.table, prices(game.rules)
    kinds = [PRICED[type(event)] for event in table.events if type(event) in PRICED]
    if (game.rules.set_size == 2 and "hit" in kinds) or not table.events:
        kinds.append("set")
    reasons = [costs[kind] for kind in dict.fromkeys(kinds) if kind in costs]
    return " ".join([f"{last_move}.", *reasons, *([] if table.over else [descriptions.whose_turn(game, say)])])
