"""Records the demo and the trial in Piper's synthetic voices: python -m benchmarks.make_demo"""

import json

import numpy as np
import soundfile

from companion.demo import FOLDER
from companion.sampling import RATE
from simulation.dealer import Deal
from simulation.speech import Speakers, silence

GAP = 1.0  # seconds between lines
SET_UP = ["David, Emma and Tom.", "Not yet.", "The drinking game.", "Emma goes first.", "We're ready."]
CHATTER = [
    "Do you have any homework?",
    "We should have fish for dinner.",
    "The bus comes at seven.",
    "Is there any more juice?",
    "Who moved my chair?",
    "I left my book in the car.",
]


def makes_a_good_demo(deal: Deal) -> bool:
    """Whether the game is short and close, with several misses and a lucky catch."""
    said = " ".join(deal.words)
    return len(deal.lines) <= 42 and said.count("Go fish") >= 4 and "wish" in said and min(deal.sets.values()) >= 2


def record(name: str, said: list[tuple[int, str]], **facts: object) -> None:
    speakers, sound, lines = Speakers(), [silence(GAP)], []
    for voice, words in said:
        start = sum(map(len, sound)) / RATE
        sound += [speakers.say(words, voice), silence(GAP)]
        lines.append({"start": round(start, 2), "end": round(start + len(sound[-2]) / RATE, 2), "words": words})
    with soundfile.SoundFile(FOLDER / f"{name}.ogg", "w", RATE, 1, subtype="OPUS") as file:
        for part in sound:
            file.write(np.asarray(part))
    (FOLDER / f"{name}.json").write_text(json.dumps({**facts, "lines": lines}, indent=1) + "\n")


def main() -> None:
    deals = (Deal(seed, 2, house=["mini"]) for seed in range(5000))
    deal = next(deal for deal in deals if makes_a_good_demo(deal))
    record("game", [(deal.names.index(who), words) for who, words in deal.lines], sets=deal.sets, winners=deal.winners)
    record("set-up", list(enumerate(SET_UP)))
    record("chatter", list(enumerate(CHATTER)))


if __name__ == "__main__":
    main()
