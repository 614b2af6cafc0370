"""The baseline that gofish is compared with. It prints the same JSON as `gofish hear`.

It transcribes with stock faster-whisper, using its voice filter and a prompt, and then looks for keywords.
"""

import argparse
import json
import re

from faster_whisper import WhisperModel

from companion.game.deck import RANKS
from companion.vocabulary import plural, singular
from simulation.labels import HeardMove

PLURAL = {rank: plural(rank) for rank in RANKS}
SPELLINGS = {rank: {PLURAL[rank], singular(rank), *([rank, f"{rank}s"] if rank.isdigit() else [])} for rank in PLURAL}
COUNTS = {"one": 1, "1": 1, "two": 2, "2": 2, "three": 3, "3": 3}


def moves(text: str, names: list[str], answering: bool) -> list[HeardMove]:
    words = re.findall(r"\w+", text.lower().replace("'", ""))
    said = set(words)
    about = {
        "player": next((name for name in names if name.lower() in said), None),
        "rank": next((rank for word in words[::-1] for rank, forms in SPELLINGS.items() if word in forms), None),
    }
    if said & {"wish", "wished"} and said & {"fish", "fished"}:
        return [{"move": "lucky"}]
    if about["rank"] and said & {"book", "all"}:
        return [{"move": "book", **about}]
    if not answering:
        return [{"move": "ask", **about}] if about["rank"] and said & {"any", "have", "your"} else []
    if said & {"fish", "goldfish"} or words in (["no"], ["nope"]):
        return [{"move": "go_fish"}]
    if (words[:1] and words[0] in {"yes", "yeah", "yep", "here", "heres", *COUNTS}) or words[:2] == ["i", "have"]:
        return [{"move": "give", "count": next((COUNTS[word] for word in words if word in COUNTS), None)}]
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    for flag in ("--model", "--players", "--after"):
        parser.add_argument(flag)
    options = parser.parse_args()
    names, model = options.players.split(","), WhisperModel(options.model, compute_type="int8", cpu_threads=2)
    prompt = f"A game of Go Fish between {', '.join(names)}. Any {', '.join(PLURAL.values())}? Go fish."
    for file in options.files:
        segments, _ = model.transcribe(
            file, "en", beam_size=1, temperature=0, initial_prompt=prompt, vad_filter=True, without_timestamps=True
        )
        text = " ".join(segment.text.strip() for segment in segments)
        print(json.dumps({"text": text, "moves": moves(text, names, bool(options.after))}))


if __name__ == "__main__":
    main()
