"""The rules in plain words, made from the same values that the referee plays by."""

from collections.abc import Iterator

from companion.game.moves import COURT, RANKS
from companion.game.rules import Rules
from companion.vocabulary import PLURAL, counted, listed, number
from companion.wording.descriptions import set_word

_HAND_OVER_PAYERS = {"giver": "the giver", "others": "everyone but the asker"}
_MISS_PAYERS = {"asker": "the asker", "asked": "the player who was asked"}
_SET_PAYERS = {"others": "everyone else", "maker": "its maker", "giver": "the giver"}


def explain(rules: Rules) -> list[str]:
    """Every rule, a sentence or two to each."""
    if rules.game == "fish-pond":
        return [*_deal(rules), *_fish_pond(rules)]
    return [*_deal(rules), *_turns(rules), *_fine_print(rules), *prices(rules).values(), *_ending(rules)]


def in_brief(rules: Rules) -> str:
    """Short enough to be said aloud."""
    if rules.game == "fish-pond":
        return " ".join(_fish_pond(rules))
    return " ".join([*_turns(rules), f"Most {set_word(rules)}s wins."])


def _deal(rules: Rules) -> Iterator[str]:
    yield f"For {rules.min_players} to {rules.max_players} players."
    cards = "two decks" if rules.decks == 2 else "one deck"
    only = "" if set(rules.ranks) == set(RANKS) else f", only the {listed(PLURAL[rank] for rank in rules.ranks)}"
    yield f"Use {cards}{only}: {rules.deck_size} cards."
    deal = f"Deal {number(rules.hand)} cards each"
    if rules.big_hand_up_to >= rules.min_players:
        deal += f", or {number(rules.big_hand)} with up to {number(rules.big_hand_up_to)} players"
    starter = "The youngest" if rules.starts == "youngest" else "The player left of the dealer"
    yield f"{deal}. The rest are the pond. {starter} starts."


def _turns(rules: Rules) -> Iterator[str]:
    yield "On your turn, ask one player for a rank that you hold."
    yield "If they have any, they hand them all over and you ask again."
    following = "the player on your left" if rules.after_miss == "left" else "the player you asked"
    yield (
        "If not, they say go fish, and you draw a card. "
        f"If it is the one you asked for, ask again; otherwise {following} goes."
    )
    yield f"{number(rules.set_size).capitalize()} of a kind make a {set_word(rules)}: lay it down and say so."


def _fine_print(rules: Rules) -> Iterator[str]:
    when = "at once" if rules.refill_when == "at-once" else "when it is your go"
    yield f"With an empty hand, draw {number(rules.refill)} {when}. With no cards and no pond, you are skipped."


def prices(rules: Rules) -> dict[str, str]:
    """What each kind of move costs: "hit", "miss", "set" and "shark", where it costs anything."""
    word, found = set_word(rules), {}
    if rules.card_sips or rules.court_card_sips:
        cost = _cost(rules, rules.card_sips, rules.court_card_sips, " a card")
        catch = " or a lucky catch" if rules.hand_over_payer == "others" else ""
        found["hit"] = f"On a hand-over{catch}, {_HAND_OVER_PAYERS[rules.hand_over_payer]} {cost}."
    if rules.miss_sips:
        found["miss"] = f"On a miss, {_MISS_PAYERS[rules.miss_payer]} {_cost(rules, rules.miss_sips, rules.miss_sips)}."
    if rules.set_sips or rules.court_set_sips:
        cost = _cost(rules, rules.set_sips, rules.court_set_sips)
        found["set"] = f"For each {word}, {_SET_PAYERS[rules.set_payer]} {cost}."
        if rules.set_payer == "giver":
            found["set"] += " If it was dealt or drawn, everyone else does."
    if rules.shark_streak:
        found["shark"] = (
            f"After {number(rules.shark_streak)} lucky catches running, name a player to finish their drink."
        )
    return found


def _cost(rules: Rules, plain: int, court: int, each: str = "") -> str:
    if rules.drinks == "called":
        return "drinks"
    dearer = plain != court and not COURT.isdisjoint(rules.ranks)
    return f"takes {counted(plain, 'sip')}{each}" + (f", or {number(court)} for jacks, queens, kings and aces" * dearer)


def _ending(rules: Rules) -> Iterator[str]:
    word = set_word(rules)
    end = "the pond runs dry" if rules.ends == "dry-pond" else f"all {rules.total_sets} {word}s are down"
    tie = "A tie is shared." if rules.tie == "shared" else f"In a tie, whoever made a {word} last wins."
    yield f"The game ends when {end}. Most {word}s wins. {tie}"
    if rules.closing_sips:
        yield f"At the end, each player takes a sip for every {word} that they are behind."


def _fish_pond(rules: Rules) -> Iterator[str]:
    yield "The leader turns up a pond card."
    yield "All at once, play a card that equals or beats it, ace high, or draw one and play that."
    short, slowest = counted(rules.short_sips, "drink"), number(rules.slowest_sips)
    yield f"Whoever draws and falls short takes {short}, and the last to act takes {slowest}."
    yield "The cards go back in the pond, and the highest leads. If a king showed, pass your hands to the right."
    yield f"The first to empty their hand wins, and gives out {counted(rules.prize_sips, 'drink')}."
