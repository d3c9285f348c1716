#!/usr/bin/env python3
"""Measure Tableside on recorded dialogues, and fail if a figure is under its floor.

    benches/floors.py BENCH target/release/tableside [--peers] [--full]

BENCH holds the data sets with their scorer, score.py, and peers.py. Audio needs numpy, soundfile and an installed
Whisper model; the peers need scikit-learn, onnxruntime, tokenizers and huggingface_hub. Times are reported, never
asserted, since they depend on the machine and its load.
"""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Score = dict[str, float]

PEERS = ("keywords", "classifier", "embeddings")
NOISE_LEVELS = "6,12,18,24"
SAMPLE_CLIPS = 40
AUDIO_FIRST = 98.0
AUDIO_STRICT_GAP = 1.5
SURE_WRONG = 2.5
OFF_TOPIC_SURE = 1.0


@dataclass(frozen=True)
class TextSet:
    """A corpus, and the percentages of its cases that Tableside must reach."""

    folder: str
    corpus: str
    first: float
    abort: float
    sure: float | None = None

    @property
    def name(self) -> str:
        return f"{self.folder} {self.corpus}"


TEXT_SETS = (
    TextSet("dstc2", "full", first=82, abort=5, sure=45),
    TextSet("dstc2", "small", first=77.5, abort=8.5),
    TextSet("star", "full", first=95, abort=1.4, sure=75),
)


@dataclass(frozen=True)
class Check:
    """One measured percentage and its bound."""

    name: str
    value: float
    bound: float
    at_most: bool = False

    @property
    def holds(self) -> bool:
        return self.value <= self.bound if self.at_most else self.value >= self.bound

    def __str__(self) -> str:
        bound = f"{'at most' if self.at_most else 'at least'} {self.bound:.1f}"
        return f"{'ok  ' if self.holds else 'FAIL'} {self.name:<44}{self.value:6.2f}  ({bound})"


@dataclass(frozen=True)
class Bench:
    """The data sets, and the program to measure on them."""

    folder: Path
    program: Path

    def score(self, cases: str, engine: Sequence[str | Path], *options: str) -> Score:
        command = [sys.executable, self.folder / "score.py", self.folder / cases, *options, "--", *engine]
        run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if run.returncode:
            sys.exit(f"score.py failed on {cases}")
        # A share of no turns, such as sure_wrong when nothing was sure, is null.
        return {name: value or 0 for name, value in json.loads(run.stdout).items()}

    def text(self, data: TextSet, peer: str | None = None) -> Score:
        engine: list[str | Path] = [sys.executable, self.folder / "peers.py", peer] if peer else [self.program, "serve"]
        return self.score(f"{data.folder}/cases.csv", [*engine, self.folder / data.folder / data.corpus])


def text_checks(data: TextSet, score: Score) -> Iterator[Check]:
    yield Check(f"{data.name}: first", score["first"], data.first)
    yield Check(f"{data.name}: abort", score["abort"], data.abort, at_most=True)
    if data.sure is not None:
        yield Check(f"{data.name}: sure", score["sure"], data.sure)
        yield Check(f"{data.name}: sure but wrong", score["sure_wrong"], SURE_WRONG, at_most=True)


def audio_checks(bench: Bench, full: bool) -> Iterator[Check]:
    sample = [] if full else ["--logs", str(SAMPLE_CLIPS)]
    engine: list[str | Path] = [bench.program, "serve", bench.folder / "barista/full", "--engine", "whisper"]
    score = bench.score("barista/cases.csv", engine, "--snr", NOISE_LEVELS, *sample)
    # The floor is for the whole set. A sample may fall short of it by chance, so it gets two standard errors.
    margin = 0 if full else 2 * math.sqrt(AUDIO_FIRST * (100 - AUDIO_FIRST) / score["turns"])
    name = f"barista, {score['turns']:.0f} noisy clips"
    yield Check(f"{name}: first", score["first"], AUDIO_FIRST - margin)
    yield Check(f"{name}: unasked slots", score["first"] - score["first_strict"], AUDIO_STRICT_GAP + margin, True)


def all_checks(bench: Bench, ours: Sequence[Score], full: bool) -> Iterator[Check]:
    for data, score in zip(TEXT_SETS, ours, strict=True):
        yield from text_checks(data, score)
    off_topic = bench.score("off-topic/lines.txt", [bench.program, "serve"])
    yield Check("off-topic lines: sure", off_topic["sure"], OFF_TOPIC_SURE, at_most=True)
    yield from audio_checks(bench, full)


def side_by_side(bench: Bench, ours: Sequence[Score]) -> Iterator[str]:
    """The lines of a Markdown table of Tableside and its peers."""

    def row(name: str, cells: Sequence[str]) -> str:
        return f"| {' | '.join([name, *cells])} |"

    peers = {peer: [bench.text(data, peer) for data in TEXT_SETS] for peer in PEERS}
    yield row("first / abort, median turn", [data.name for data in TEXT_SETS])
    yield row("---", ["---"] * len(TEXT_SETS))
    for name, scores in {**peers, "Tableside": ours}.items():
        yield row(name, [f"{it['first']:.1f} / {it['abort']:.1f}, {it['ms_median']:.2f} ms" for it in scores])
    fastest = [min(score["ms_median"] for score in column) for column in zip(*peers.values(), strict=True)]
    ratios = [f"{peer / score['ms_median']:.1f}" for peer, score in zip(fastest, ours, strict=True)]
    yield row("times faster than the fastest peer", ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bench", type=Path, help="the folder with score.py and the data sets")
    parser.add_argument("program", type=Path, help="the tableside program, built with --release")
    parser.add_argument("--peers", action="store_true", help="also run the peers and print the table")
    parser.add_argument("--full", action="store_true", help=f"score every clip, not the first {SAMPLE_CLIPS}")
    args = parser.parse_args()
    for needed in (args.bench / "score.py", args.program):
        if not needed.is_file():
            parser.error(f"{needed} does not exist")
    bench = Bench(args.bench.resolve(), args.program.resolve())
    ours = [bench.text(data) for data in TEXT_SETS]
    if args.peers:
        print(*side_by_side(bench, ours), "", sep="\n", flush=True)
    failed = 0
    for check in all_checks(bench, ours, args.full):
        print(check, flush=True)
        failed += not check.holds
    if failed:
        sys.exit(f"{failed} of these figures missed their floor")


if __name__ == "__main__":
    main()
