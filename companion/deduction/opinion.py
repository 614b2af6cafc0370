"""Turns several hypotheses into one table to show, and says how sure of it the referee is."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from math import exp
from operator import lt

from companion.deduction import likelihood
from companion.deduction.card_count import prepare_for_ask
from companion.deduction.hypothesis import Hypothesis
from companion.deduction.likelihood import Habit
from companion.deduction.turns import next_askers
from companion.game.deck import Rank
from companion.game.moves import Player
from companion.game.position import Certainty
from companion.game.table import Belief, Laid, Table, Wanted

# The referee acts when the hypotheses that agree have at least this share of the likelihood.
SURE_OF_THE_RESULT = 0.97  # The game is over, and every score is right.
SURE_OF_A_SET = 0.99  # A suspected set is scored without asking.
SURE_OF_AN_OWNER = 0.7  # The owner of a called set need not be asked for.
MAY_HAVE_MORE = 0.4  # A score is given as "at least".

# Each mistake in what is shown counts as this many times as bad as showing one set too few.
SET_TOO_MANY = 1.5
WRONG_TURN = 2.0
SET_TAKEN_BACK = 1.8
MOVE_ASSUMED = 0.2

CANDIDATES = 4  # Only this many of the likeliest hypotheses are considered for showing.
AGAINST_THE_WORDS = 0.1  # A hypothesis that overrules the latest words has its chance multiplied by this, for now.
NEGLIGIBLE = 0.01  # A hypothesis with a smaller chance than this is not asked who may have run out of cards.


def _chances(beam: Sequence[Hypothesis], is_a_move: bool | None = None) -> list[float]:
    """Returns the chance of each hypothesis. Those that disagree with `is_a_move` about the last words lose."""
    least = min(now.cost for now in beam)
    weights = [exp(least - now.cost) for now in beam]
    for at, now in enumerate(beam):
        weights[at] *= 1 if is_a_move in (None, bool(now.story.moves)) else AGAINST_THE_WORDS
    total = sum(weights)
    return [weight / total for weight in weights]


def safest_to_show(beam: Sequence[Hypothesis], last_shown: Hypothesis, is_a_move: bool) -> Hypothesis:
    """Picks the hypothesis whose mistakes are expected to matter least. That is not always the likeliest."""
    chances, scores, told = _chances(beam, is_a_move), [now.scores for now in beam], last_shown.scores
    turns: dict[tuple[Player, bool], float] = defaultdict(float)
    for now, chance in zip(beam, chances, strict=True):
        turns[now.turn, now.ask is None] += chance

    def risk(at: int) -> float:
        wrong_turn = 1 - turns[beam[at].turn, beam[at].ask is None]
        wrong_scores = sum(
            chance * (SET_TOO_MANY if ours > theirs else ours < theirs)
            for others, chance in zip(scores, chances, strict=True)
            for ours, theirs in zip(scores[at], others, strict=True)
        )
        taken_back, assumed = sum(map(lt, scores[at], told)), beam[at].assumptions > last_shown.assumptions
        return WRONG_TURN * wrong_turn + wrong_scores + SET_TAKEN_BACK * taken_back + MOVE_ASSUMED * assumed

    return beam[min(sorted(range(len(beam)), key=lambda at: -chances[at])[:CANDIDATES], key=risk)]


def score_what_is_borne_out(beam: Sequence[Hypothesis]) -> None:
    """A suspected set is scored, though still as a guess, once hardly any hypothesis is without it."""
    if all(laid.certainty is not Certainty.SUSPECTED for now in beam for laid in now.sets):
        return
    support: dict[tuple[Player, Rank | None, int], float] = defaultdict(float)
    for now, chance in zip(beam, _chances(beam), strict=True):
        for laid in _numbered(now):
            support[laid] += chance
    for now in beam:
        for index, laid in enumerate(_numbered(now)):
            if now.sets[index].certainty is Certainty.SUSPECTED and (now.over or support[laid] >= SURE_OF_A_SET):
                now.revise_set(index, certainty=Certainty.GUESSED)


def _numbered(now: Hypothesis) -> Iterator[tuple[Player, Rank | None, int]]:
    """Yields each set with the number like it that its owner already had, so that equal sets can be told apart."""
    seen: Counter[tuple[Player, Rank | None]] = Counter()
    for laid in now.sets:
        yield laid.player, laid.rank, seen[laid.player, laid.rank]
        seen[laid.player, laid.rank] += 1


def forgotten(
    found: Sequence[Hypothesis], kept: Sequence[Hypothesis], so_far: Sequence[float], counted: Container[Player]
) -> tuple[float, ...]:
    """A hypothesis that is dropped may have been right. Its chance stays on as doubt of each score that it disputed."""
    shown, alive = kept[0].scores, set(map(id, kept))
    doubts = [doubt for doubt, _ in zip_longest(so_far, shown, fillvalue=0.0)]
    for now, chance in zip(found, _chances(found), strict=True):
        for player, score in enumerate(() if id(now) in alive else now.scores):
            doubts[player] += (1 - doubts[player]) * chance * (score != shown[player])
    return tuple(0.0 if player in counted else doubt for player, doubt in enumerate(doubts))


def _played_out(before: Hypothesis) -> bool:
    now = before.copy()
    prepare_for_ask(now)  # A refill may dry the pond.
    return now.over or all(map(now.is_out, now.seating))


def _sets_left(now: Hypothesis) -> float:
    """In a deck of unknown size, only the cards that have been named, or are surely still in play, can be counted."""
    rules = now.rules
    if rules.size_is_known:
        return rules.total_sets - len(now.sets)
    named = now.cards_shown_by_play / rules.set_size - len(now.sets)
    return max(named, (now.pond.fewest + sum(hand.size.fewest for hand in now.hands)) / rules.set_size)


def _belief(beam: Sequence[Hypothesis], dropped: Sequence[float], scores: list[int]) -> tuple[Player, Belief]:
    """Returns the likeliest turn, and how far the hypotheses bear out that turn and these scores."""
    shown, players = beam[0], range(len(scores))
    if not shown.assumptions and _played_out(shown):  # A whole game with nothing assumed is beyond reasonable doubt.
        beam, dropped = [now for now in beam if not now.assumptions], ()
    turns: dict[Player, float] = defaultdict(float)
    more, fewer, ending = [0.0] * len(scores), [0.0] * len(scores), 0.0
    for each, chance in zip(beam, _chances(beam, bool(shown.story.moves)), strict=True):
        for now in [each] if each.ask or chance < NEGLIGIBLE else next_askers(each):
            share = chance * exp(each.cost - now.cost)
            if _played_out(now):
                ending += share
            else:
                turns[now.turn] += share
        for player, score in enumerate(each.scores):
            has_uncalled = 0.0 if each.all_sets_are_down else 1 - exp(-each.uncalled_sets(player))
            more[player] += chance * (1 if score > scores[player] else has_uncalled)
            fewer[player] += chance * (score < scores[player])
    unvouched = {laid.player: likelihood.GUESSED_SET_DOUBT for laid in shown.sets if laid.guessed}
    if shown.over and shown.answered and not (shown.stopped or shown.all_sets_are_down or shown.just_corrected):
        unvouched[shown.answered.asker] = likelihood.LAST_CARD_MAKES_A_SET
    turn = shown.ask.asker if shown.ask else max(turns, key=turns.__getitem__, default=shown.turn)
    return turn, Belief(
        turn=turns[turn] / sum(turns.values()) if turns.get(turn) else 1.0,
        ending=ending,
        sets_left=_sets_left(shown) - sum(map(shown.uncalled_sets, players)),
        doubts=tuple(
            min(1.0, more[player] + fewer[player] + doubt + unvouched.get(player, 0))
            for player, doubt in zip_longest(players, dropped, fillvalue=0)
        ),
        may_have_more=frozenset(player for player in players if more[player] >= MAY_HAVE_MORE),
        guessed=shown.assumptions > 0,
        calls_its_sets=shown.habits.rates[Habit.UNCALLED_SET] < 1 / 2,
    )


def _owner_is_in_doubt(beam: Sequence[Hypothesis]) -> bool:
    shown = beam[0]
    if not (shown.new_sets and shown.sets[-1].called) or shown.just_corrected:
        return False
    agreeing = sum(
        chance
        for now, chance in zip(beam, _chances(beam), strict=True)
        if [laid.player for laid in now.sets if laid.called][-1:] == [shown.sets[-1].player]
    )
    return agreeing < SURE_OF_AN_OWNER and shown.sets[-1].certainty is not Certainty.FACT


def table(
    beam: Sequence[Hypothesis],
    dropped: Sequence[float],
    told_turn: Player | None,
    settled_closing_sips: Mapping[Player, int],
) -> Table:
    """The hands and the pond come from the first hypothesis. The scores and the sips leave out its suspected sets."""
    now, scored, rules = beam[0].copy(), beam[0].copy(), beam[0].rules
    suspected: list[Laid] = []
    for index in reversed(range(len(now.sets))):
        if now.sets[index].certainty is Certainty.SUSPECTED:
            suspected.append(scored.pick_up(index).shown)
    turn, belief = _belief(beam, dropped, scored.scores)
    if told_turn is not None:
        turn, belief = told_turn, belief._replace(turn=1.0)
    refills = () if now.over else prepare_for_ask(now)
    sure = belief.ending >= SURE_OF_THE_RESULT and max(belief.doubts) < 1 - SURE_OF_THE_RESULT
    ended = now.stopped or (now.over and sure)
    winners = scored.winners if ended else None
    over = winners is not None
    tab = scored.tab_at_the_end(settled_closing_sips) if over else scored.tab
    wanted: dict[Wanted | None, object] = {
        "last_set": ended and not over,
        now.wanted: now.wanted,
        "owner": _owner_is_in_doubt(beam),
        "rank": scored.unpriced_set and not ended,
        "laid": suspected and not ended,
    }
    down = Counter(laid.rank for laid in now.sets if not laid.guessed)
    return Table(
        turn=turn,
        seating=now.seating,
        sips=tab.sips,
        closing_sips=tab.paid_since(scored.tab),
        finished_drinks=tab.finished_drinks,
        sets=tuple(laid.shown for laid in scored.sets),
        suspected=tuple(suspected),
        unassigned_sips=sum(debt.sips for debt in tab.debts),
        hands=tuple(hand.size for hand in now.hands),
        pond=now.pond if rules.size_is_known else None,
        ask=None if now.over else now.ask,
        fishing=now.draw.ask if now.draw and now.draw.possible and not now.draw.caught else None,
        missed=now.draw is not None,
        refills=refills if turn == now.turn and rules.size_is_known else (),
        out=frozenset(player for player in now.seating if now.is_out(player) and player != turn),
        left=now.left,
        ranks=tuple(rank for rank in rules.deck.ranks if down[rank] * rules.set_size < rules.copies),
        learnt_deck=rules.deck if rules.deck.open else None,
        over=over,
        winners=tuple(sorted(winners or ())),
        leaders=scored.leaders if ended else (),
        unpriced_set=scored.unpriced_set,
        wanted=next((about for about, needed in wanted.items() if needed), None),
        belief=Belief(ending=1.0, sets_left=0, doubts=(0.0,) * len(now.hands)) if ended else belief,
        events=now.events,
    )


def speakers(beam: Sequence[Hypothesis], steps: int, by_voice: bool) -> list[dict[Player, float]]:
    """Returns the chance that each player spoke each of the last few steps, latest first.

    Without `by_voice`, a step's own sound is left out of the evidence, so that a mistake cannot confirm itself.
    """
    found: list[dict[Player | None, float]] = []
    for now, chance in zip(beam, _chances(beam), strict=True):
        for back, story in enumerate(islice(now.story.backwards(), steps)):
            if back == len(found):
                found.append(defaultdict(float))
            found[back][story.speaker] += chance if by_voice else chance / story.voice
    return [
        {player: chance / sum(step.values()) for player, chance in step.items() if player is not None} for step in found
    ]
