"""What a spoken list of names does to the players so far. A mishearing must never replace them."""

from dataclasses import dataclass, replace

from companion.parsing.commands import Names
from companion.parsing.names import closest, spellings
from companion.parsing.words import texts_of
from companion.referee.plan import Plan
from companion.wording.lines import Lines

MISHEARD = 0.5  # "No, Mia" corrects a name whose spelling is at least this similar, from 0 to 1.


@dataclass
class NameList:
    say: Lines
    gathering: bool  # The list is still being given, a name or two at a time.
    replaceable: bool = True  # Nobody has said these names tonight, or the table has said that they are wrong.
    unnamed: str | None = None  # This stands in for whoever said "me", until they give their name.
    doubted: tuple[str, ...] = ()  # This list was not believed, but will be if it is said again.

    def misheard(self, plan: Plan, said: Names) -> str | None:
        """Returns the name that a single new one replaces, if there is one."""
        seated = plan.names
        if len(said.names) != 1:
            return None
        if self.unnamed in seated:
            return self.unnamed
        if (said.correcting or self.replaceable) and said.names[0] not in seated:
            seat = closest("".join(texts_of(said.names[0])), spellings(seated, ()), MISHEARD)
            return None if seat is None or (said.adding and not said.correcting) else seated[seat]
        return None

    def take(self, plan: Plan, said: Names) -> Plan:
        seated, doubted, self.doubted = plan.names, self.doubted, ()
        newcomers = all(name not in seated for name in said.names)
        afresh = len(said.names) > 1 and (said.correcting or (self.replaceable and not said.adding))
        if not afresh and (said.adding or (self.gathering and newcomers)):
            kept = seated
        elif len(said.names) == 1:
            return plan  # One name on its own is only someone being spoken to.
        elif afresh or said.names == doubted or _is_a_revision(said.names, seated):
            kept, self.gathering = (), True
        else:
            self.doubted = said.names
            return plan
        self.gathering, self.replaceable = self.gathering and not said.closed, False
        names = list(dict.fromkeys([*kept, *said.names]))
        if "" in names:
            self.unnamed = names[names.index("")] = self.say("unnamed", seat=names.index("") + 1)
        return replace(plan, names=tuple(names))


def _is_a_revision(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    """Tells a real new list from a garbled ask, which can sound like a short list with one player in it."""
    kept = len(set(new) & set(old))
    return kept == len(old) or (len(new) > 2 and (kept == 0 or kept > len(new) / 2))
