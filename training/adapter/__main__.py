"""Trains an adapter on one processor core. An interrupted run resumes from its last checkpoint."""

import argparse
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch

from companion.engines.adapter import ADAPTERS
from companion.engines.models import ModelStore
from companion.engines.tokens import Tokens
from training import speakers
from training.adapter import voices
from training.adapter.examples import Example, examples
from training.adapter.network import Network
from training.adapter.real_speech import recorded

SEED, BATCH = 0, 8
LEARNING_RATE, WARM_UP = 7e-4, 30
CHECKPOINT = 100  # A checkpoint is saved after every 100 steps.


def train(network: Network, tokens: Tokens, speech: list[voices.Spoken], steps: int, checkpoint: Path) -> None:
    optimiser, done = torch.optim.AdamW(network.changes.values(), betas=(0.9, 0.98), weight_decay=0.05), 0
    if checkpoint.exists():
        done, changes, state = torch.load(checkpoint)
        optimiser.load_state_dict(state)
        for name, change in network.changes.items():
            change.data.copy_(changes[name])
    for first in range(done, steps, CHECKPOINT):
        started, losses = time.monotonic(), []
        # Seeding each stretch separately gives a resumed run the same examples.
        stream = examples(speech, SEED + first)
        for step in range(first, min(first + CHECKPOINT, steps)):
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / WARM_UP, 1 - step / steps)
            loss = _loss(network, tokens, stream)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.changes.values(), 1)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
        torch.save((step + 1, network.changes, optimiser.state_dict()), partial := checkpoint.with_suffix(".part"))
        partial.replace(checkpoint)
        network.save(checkpoint.with_suffix(".npz"))
        print(f"step {step + 1}: loss {sum(losses) / len(losses):.3f}, {time.monotonic() - started:.0f} s", flush=True)


def _loss(network: Network, tokens: Tokens, stream: Iterator[Example]) -> torch.Tensor:
    batch = list(islice(stream, BATCH))
    prompts = [tokens.opening(each.prompt) for each in batch]
    texts = [[*tokens.encode(each.text), tokens.end] for each in batch]
    return network.loss(
        [torch.from_numpy(each.spectrogram) for each in batch],
        [prompt + text for prompt, text in zip(prompts, texts, strict=True)],
        [len(prompt) for prompt in prompts],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.adapter", description=__doc__)
    parser.add_argument("model", choices=["whisper-base", "whisper-tiny"])
    parser.add_argument("--speech", type=Path, required=True, help="a folder of recorded speakers")
    parser.add_argument("--kokoro", type=Path, required=True, help="a copy of Kokoro-82M-v1.0-ONNX, with its voices")
    parser.add_argument("--work", type=Path, required=True, help="a folder for synthetic speech and checkpoints")
    parser.add_argument("--steps", type=int, default=3500)
    parser.add_argument("--start", type=Path, help="an adapter to train further, instead of starting from nothing")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    real = [speaker for speaker in speakers.read(options.speech) if not speaker.held_out]
    speech = voices.for_training(options.kokoro, options.work) + recorded(real, options.work)
    folder = ModelStore().get(options.model).folder
    network = Network(folder)
    if options.start:
        network.load(options.start)
    train(network, Tokens(folder), speech, options.steps, options.work / f"{options.model}.pt")
    network.save(ADAPTERS / f"{options.model}.npz")


if __name__ == "__main__":
    main()
