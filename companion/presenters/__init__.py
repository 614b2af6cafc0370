"""Each game has a presenter, which words what the referee says, shows and asks about that game."""

from companion.game.rules import Rules
from companion.presenters.fish_pond import FishPondPresenter
from companion.presenters.go_fish import GoFishPresenter
from companion.presenters.presenter import Presenter

PRESENTERS: dict[str, type[Presenter]] = {"go-fish": GoFishPresenter, "fish-pond": FishPondPresenter}


def presenter_of(rules: Rules) -> type[Presenter]:
    return PRESENTERS[rules.game]
