"""Records the demo game in Piper's synthetic voices: python -m benchmarks.make_demo"""

import json

import numpy as np
import soundfile

from companion.audio import RATE
from companion.demo import FOLDER
from tests.dealer import Deal
from tests.speech import Speakers, silence

GAP = 1.0  # seconds between lines


def a_good_story(deal: Deal) -> bool:
    said = " ".join(deal.words)
    return len(deal.lines) <= 42 and said.count("Go fish") >= 4 and "wish" in said and min(deal.sets.values()) >= 2


def main() -> None:
    deal = next(filter(a_good_story, (Deal(seed, 2, house=["mini"]) for seed in range(5000))))
    speakers, sound, lines = Speakers(), [silence(GAP)], []
    for speaker, words in deal.lines:
        start = sum(map(len, sound)) / RATE
        sound += [speakers.say(words, deal.names.index(speaker)), silence(GAP)]
        lines.append({"start": round(start, 2), "end": round(start + len(sound[-2]) / RATE, 2), "words": words})
    with soundfile.SoundFile(FOLDER / "game.ogg", "w", RATE, 1, subtype="OPUS") as file:
        for part in sound:
            file.write(np.asarray(part))
    script = {"sets": deal.sets, "winners": deal.winners, "lines": lines}
    (FOLDER / "game.json").write_text(json.dumps(script, indent=1) + "\n")


if __name__ == "__main__":
    main()
