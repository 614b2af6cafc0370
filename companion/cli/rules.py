"""The `gofish rules` command, which lists the games and house rules, or explains one."""

import textwrap
from argparse import Namespace

from companion import paths
from companion.cli import wiring
from companion.options.keys import slug
from companion.options.rulebook import Rulebook
from companion.presenters import presenter_of
from companion.screens.printer import harmless
from companion.store.settings import load_rulebook
from companion.wording.descriptions import title


def run(options: Namespace) -> int:
    rulebook, house = load_rulebook(paths.home()), options.house or []
    is_a_house_rule = slug(options.name or "") in rulebook.house_rules.keys() - rulebook.presets.keys()
    deck = None if is_a_house_rule else wiring.deck_for(options, rulebook, options.name or "family")
    if options.name is None and not (house or deck):
        _list(rulebook)
    elif is_a_house_rule:
        print(rulebook.house_rules[slug(options.name)].about)
    else:
        rules = rulebook.rules(options.name or "family", house, deck=deck)
        print(harmless(title(rules)), end="\n\n")
        automatic = [
            f"From {rule.from_players} players, {name} comes on by itself. {rule.about}"
            for name, rule in rulebook.house_rules.items()
            if rule.comes_on(rules, rules.max_players) and name not in rules.house
        ]
        for rule in [*presenter_of(rules).explain(rules), *automatic]:
            print(textwrap.fill(rule, 90, initial_indent="- ", subsequent_indent="  "))
    return 0


def _list(rulebook: Rulebook) -> None:
    print("Games (--rules NAME):")
    for name, preset in rulebook.presets.items():
        print(harmless(f"  {name:15}{preset.label.about or preset.rules.title}"))
    for problem in rulebook.problems:
        print(harmless(f"  {problem}"))
    print("\nHouse rules (--with RULE):")
    for name, rule in rulebook.house_rules.items():
        print(f"  {name:15}{rule.about}")
    print("\nDecks (--cards NAME, or your own list):")
    for name, named in rulebook.decks.all.items():
        print(harmless(f"  {name:14} {', '.join(kind.name for kind in named.deck.cards) or named.title}"))
    for problem in rulebook.decks.problems.values():
        print(harmless(f"  {problem}"))
    print('\n"gofish rules NAME" explains one.')
