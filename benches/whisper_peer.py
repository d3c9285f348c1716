#!/usr/bin/env python3
"""Time Tableside's Whisper (clip to menu) against faster-whisper in int8 (clip to text).

    whisper_peer.py BENCH_FOLDER [--tableside target/release/tableside] [--threads 1] [--clips 40]

Both get the same weights, WAV files and thread count, and take turns clip by clip after one untimed clip.
Needs faster-whisper, safetensors and soundfile, and `tableside models get whisper-base`. Prints one JSON object.
"""

# The peer is installed only to run this, and has no type information.
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import soundfile
from ctranslate2.specs import WhisperSpec
from faster_whisper import WhisperModel
from safetensors.numpy import load_file


def convert(source: Path, target: Path) -> None:
    """Write the hub's weights in CTranslate2's format. Its own converter would need PyTorch."""
    config = json.loads((source / "config.json").read_text())
    weights = load_file(source / "model.safetensors")

    def fill(layer: Any, *names: str) -> None:
        parts = [weights[f"model.{name}.weight"] for name in names]
        biases = [weights.get(f"model.{name}.bias", numpy.zeros(len(parts[0]), "float32")) for name in names]
        layer.weight, layer.bias = numpy.concatenate(parts), numpy.concatenate(biases)

    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = weights[f"model.{name}.weight"], weights[f"model.{name}.bias"]

    def fill_attention(attention: Any, name: str, *groups: list[str]) -> None:
        fill_norm(attention.layer_norm, f"{name}_layer_norm")
        for layer, group in zip(attention.linear, groups, strict=True):
            fill(layer, *(f"{name}.{part}_proj" for part in group))

    spec = WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        fill_norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            fill_attention(layer.self_attention, f"{name}.self_attn", ["q", "k", "v"], ["out"])
            if side == "decoder":
                fill_attention(layer.attention, f"{name}.encoder_attn", ["q"], ["k", "v"], ["out"])
            fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            fill(layer.ffn.linear_0, f"{name}.fc1")
            fill(layer.ffn.linear_1, f"{name}.fc2")
    fill(spec.encoder.conv1, "encoder.conv1")
    fill(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

    text = (source / "tokenizer.json").read_text(encoding="utf-8")
    (target / "tokenizer.json").write_text(text, encoding="utf-8")
    tokenizer = json.loads(text)
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.lang_ids = list(range(ids["<|en|>"], ids["<|translate|>"]))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))


def transcribe(model: WhisperModel, beams: int, clip: Path) -> str:
    """Run faster-whisper with the language given, no timestamps and no second tries, all of which save it time."""
    samples, _ = soundfile.read(clip, dtype="float32")
    segments, _ = model.transcribe(samples, language="en", beam_size=beams, temperature=0, without_timestamps=True)
    return "".join(segment.text for segment in segments).strip()


def call(server: subprocess.Popen[str], method: str, **params: object) -> Any:
    """Make one request of `tableside serve`."""
    assert server.stdin and server.stdout
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
    reply = json.loads(server.stdout.readline() or '{"error": "tableside exited"}')
    if "error" in reply:
        sys.exit(f"{method}: {reply['error']}")
    return reply["result"]


def race(engines: dict[str, Callable[[Path], str]], clips: list[Path]) -> dict[str, dict[str, Any]]:
    """Each engine's median time, with its first transcript as a check that it works."""
    examples = {name: engine(clips[0]) for name, engine in engines.items()}
    times: dict[str, list[float]] = {name: [] for name in engines}
    for clip in clips:
        for name, engine in engines.items():
            began = time.perf_counter()
            engine(clip)
            times[name].append(1000 * (time.perf_counter() - began))
    return {
        name: {"ms_median": round(statistics.median(times[name]), 1), "example": examples[name]} for name in engines
    }


def main() -> None:
    """Run the comparison."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    models = Path(os.environ.get("TABLESIDE_MODELS", Path.home() / ".local/share/tableside/models"))
    parser.add_argument("bench", type=Path, help="the folder that holds barista/")
    parser.add_argument("--tableside", default="target/release/tableside", help="the program to run")
    parser.add_argument("--models", type=Path, default=models, help="the folder that holds whisper-base/")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--clips", type=int, help="time only the first N clips")
    args = parser.parse_args()

    barista = args.bench / "barista"
    command = [args.tableside, "serve", str(barista / "full"), "--engine", "whisper"]
    environment = os.environ | {"RAYON_NUM_THREADS": str(args.threads), "TABLESIDE_MODELS": str(args.models)}
    with (
        tempfile.TemporaryDirectory() as folder,
        open(barista / "cases.csv", newline="", encoding="utf-8") as cases,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as server,
    ):
        clips = []
        for index, case in enumerate(list(csv.DictReader(cases))[: args.clips]):
            clips.append(Path(folder, f"{index}.wav"))
            soundfile.write(clips[-1], *soundfile.read(barista / case["audio"]), subtype="PCM_16")
        convert(args.models / "whisper-base", Path(folder))
        peer = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=args.threads)
        call(server, "start", npc=False)
        engines: dict[str, Callable[[Path], str]] = {
            "tableside": lambda clip: str(call(server, "hear", audio=str(clip))["heard"]),
            "faster_whisper": partial(transcribe, peer, 5),
            "faster_whisper_greedy": partial(transcribe, peer, 1),
        }
        results = race(engines, clips)
    for name in ("faster_whisper", "faster_whisper_greedy"):
        results[name]["times_slower"] = round(results[name]["ms_median"] / results["tableside"]["ms_median"], 2)
    print(json.dumps({"clips": len(clips), "threads": args.threads, **results}))


if __name__ == "__main__":
    main()
