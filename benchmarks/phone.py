"""The site in Chromium, against the computer's version in the same run. Linux only."""

import base64
import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import soxr
from playwright.sync_api import Page, sync_playwright

from benchmarks import accuracy as on_the_computer
from benchmarks import live
from benchmarks.options import Options
from companion.audio.files import read_blocks
from companion.sampling import RATE, Samples
from simulation import phone
from simulation.dealer import Deal
from simulation.labels import labels
from simulation.sound_card import GOFISH, LiveGofish, SoundCard
from website.build import build

STARTS = 5
MICROPHONE = 48_000  # Sound reaches the worker at this rate, as it does on most phones.
MOVES = "orders.filter(([name]) => name === 'cue').length"  # Every move gets a cue.
# This gives the worker a line all at once, and a second in which to take it in.
FEED = """async (sound) => {
  const samples = new Float32Array(Uint8Array.fromBase64(sound).buffer);
  for (let at = 0; at < samples.length; at += 1920) worker.postMessage(["sound", samples.slice(at, at + 1920), false]);
  await new Promise((resolve) => setTimeout(resolve, 1000));
}"""
# This does in the worker what `gofish hear` does with a file, but through the browser's own resampler.
HEAR = """
import base64, json
import numpy as np
from companion.audio.resampling import Resampler
from companion.audio.utterances import cut
from companion.cards.changes import DeckChange
from companion.cli.hear_json import heard_line
from companion.options.rulebook import Rulebook
from companion.referee.host import Host
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.runtime.loops import play_lines, play_recording
from companion.store.night import Night
from companion.understanding.interpreter import Interpreter

rulebook = Rulebook()

def hear(device, sound, rate, context, players, cards):
    names, referee = tuple(players.split(",")), Referee(Host(Night(), rulebook))
    usual, own = rulebook.preset("family").rules.deck, DeckChange(tuple(cards.split(",")))
    referee.start(Plan(names, deck=rulebook.decks.changed(usual, own) if cards else None))
    play_lines(referee, [f"{names[1]}, any sevens?"] if context == "asked" else [])
    samples, resample = np.frombuffer(base64.b64decode(sound), np.float32), Resampler(rate)
    blocks = (resample(samples[at : at + 1920]) for at in range(0, len(samples), 1920))
    heard = play_recording(referee, Interpreter(device._interpreter._engine), cut(blocks))
    return json.dumps(heard_line(list(heard), names))
"""


@contextmanager
def visiting(options: Options, card: SoundCard | None = None) -> Iterator[Page]:
    """Yields the page after a first visit. Its host has been switched off."""
    print(f"first visit: {build(options.scratch / 'site') / 1e6:.0f} MB")
    with ExitStack() as stack:
        sound = stack.enter_context(phone.speech_dispatcher(card)) if card else None
        profile = options.scratch / f"profile-{time.monotonic_ns()}"
        page = stack.enter_context(phone.chromium(stack.enter_context(sync_playwright()), profile, sound)).new_page()
        with phone.WebHost(options.scratch / "site") as host:
            phone.start(page, host.link)
            phone.until_it_can_hear(page)
        yield page


def press(page: Page, command: str, **details: object) -> None:
    page.evaluate("(text) => worker.postMessage(['press', text])", json.dumps({"command": command, **details}))


def sit_down(page: Page, deal: Deal) -> None:
    press(page, "set-up")
    press(page, "seating", names=deal.names)
    press(page, "choose", rule="mini", wanted=True)
    press(page, "start")
    page.wait_for_function("() => document.body.dataset.phase === 'playing'")


def measure(options: Options) -> None:
    """Starts each version several times, and then plays the game of the part `live` on each."""
    deal, sounds = live.recorded_game()
    computer_starts, greetings, models = [], [], []
    with SoundCard() as card:
        card.echo(-12)
        card.hiss()
        for _ in range(STARTS):
            began = time.monotonic()
            with LiveGofish(card, *live.table(options, deal.names)):
                computer_starts.append(time.monotonic() - began)
    computer_delay, *_ = live.play(options, list(GOFISH), deal, sounds)
    with SoundCard() as card, visiting(options, card) as page:
        card.echo(-12)
        card.hiss()
        for _ in range(STARTS):
            time.sleep(5)
            began = time.monotonic()
            phone.start(page, page.url)
            greetings.append(time.monotonic() - began)
            assert phone.shown(page)["level"] is not None
            phone.until_it_can_hear(page)
            models.append(time.monotonic() - began)
        time.sleep(5)
        sit_down(page, deal)
        live.wait_for_quiet(card)
        delays = live.delays_of(sounds, card, lambda: page.evaluate(MOVES))
        sets = {player["name"]: len(player["sets"]) for player in phone.shown(page)["players"]}
    delay, slow, start = median(delays), np.percentile(delays, 95), median(computer_starts)
    print(f"in the browser, {len(delays)} moves: median {delay:.2f} s, 95th percentile {slow:.2f} s")
    print(f"scored exactly: {sets == deal.sets}; median against the computer's: {delay / computer_delay:.2f}")
    print(f"the computer's start: {start:.2f} s")
    for until, times in ("it greets, with the microphone open", greetings), ("the model is open too", models):
        print(f"a repeat visit, until {until}: {median(times):.2f} s, which is {median(times) / start:.1f} times that")


def as_a_microphone_gives_it(samples: Samples) -> str:
    return base64.b64encode(soxr.resample(samples, RATE, MICROPHONE).astype("<f4").tobytes()).decode()


def memory(options: Options) -> None:
    """Plays three games by ear, faster than real time, by handing their sound straight to the worker."""
    hiss = np.random.default_rng(0).uniform(-0.002, 0.002, 10 * RATE).astype(np.float32)
    with visiting(options) as page:
        page.evaluate("(rate) => worker.postMessage(['microphone', rate])", MICROPHONE)
        print(f"WebAssembly memory at the start: {page.workers[0].evaluate('insides.memory()') / 1e6:.0f} MB")
        for number in range(3):
            deal, sounds = live.recorded_game(100 * number)
            sit_down(page, deal)
            before = page.evaluate(MOVES)
            for sound in (np.pad(sound, RATE // 2) for sound in sounds):
                page.evaluate(FEED, as_a_microphone_gives_it(sound + hiss[: len(sound)]))
            used, moves = page.workers[0].evaluate("insides.memory()"), page.evaluate(MOVES) - before
            print(f"after game {number + 1}, in which {moves} moves were heard: {used / 1e6:.0f} MB")


def accuracy(options: Options) -> None:
    rows, hear = on_the_computer.index(options), [*GOFISH, "hear", "--json", "--model", "whisper-base"]
    tables = dict.fromkeys(map(on_the_computer.table_of, rows))
    batches = [[row for row in rows if on_the_computer.table_of(row) == table] for table in tables]
    rows = [row for batch in batches for row in batch]
    results = {"computer": [label for batch in batches for label in on_the_computer.hear(hear, batch, options.players)]}
    with visiting(options) as page:
        (worker,), lines = page.workers, []
        worker.evaluate("(code) => { insides.python.runPython(code); }", HEAR)
        for row in rows:
            context, players, cards = on_the_computer.table_of(row)
            sound = as_a_microphone_gives_it(np.concatenate(list(read_blocks(Path(row["path"])))))
            given = [sound, MICROPHONE, context, players or options.players, cards]
            lines.append(
                worker.evaluate("(given) => insides.python.globals.get('hear')(insides.device, ...given)", given)
            )
        results["browser"] = labels(map(json.loads, lines))
        print(f"WebAssembly memory after all the clips: {worker.evaluate('insides.memory()') / 1e6:.0f} MB")
    for name, found in results.items():
        calls = [row["expected"] == got for row, got in zip(rows, found, strict=True) if row["expected"] != "none"]
        chatter = [got != "none" for row, got in zip(rows, found, strict=True) if row["expected"] == "none"]
        print(f"{name}: {sum(calls)} of {len(calls)} calls right ({np.mean(calls):.1%})", end="; ")
        print(f"{sum(chatter)} of {len(chatter)} chatter clips taken")
