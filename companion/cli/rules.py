"""The `gofish rules` command, which lists the games and house rules, or explains one."""

import textwrap
from argparse import Namespace

from companion import paths
from companion.options.decks import shipped_decks
from companion.options.keys import slug
from companion.options.rulebook import Rulebook
from companion.presenters import presenter_of
from companion.screens.printer import harmless
from companion.store.settings import load_rulebook
from companion.wording.descriptions import title


def run(options: Namespace) -> int:
    rulebook, house = load_rulebook(paths.home()), options.house or []
    if options.name is None and not (house or options.cards):
        _list(rulebook)
    elif slug(options.name or "") in rulebook.house_rules.keys() - rulebook.presets.keys():
        print(rulebook.house_rules[slug(options.name)].about)
    else:
        rules = rulebook.rules(options.name or "family", house, cards=options.cards)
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
    print("\nPicture decks (--cards NAME, or your own list):")
    for name, deck in shipped_decks().items():
        print(f"  {name:15}{', '.join(deck.cards)}")
    print('\n"gofish rules NAME" explains one.')
