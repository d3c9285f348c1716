#!/usr/bin/env python3
"""Time every command and protocol method on a small input and on one ten times the usual size; print Markdown.

    benches/commands.py [target/release/tableside]

The usual scenario is the restaurant, and a usual game has 30 turns. Everything is written to a temporary folder.
`hear` with sound is timed only if a speech model and espeak-ng are installed. `play`, `study` and `studio` open a
window and `models get` downloads, so they are left out; `play` waits for the same compiling as `serve`.
"""

import argparse
import base64
import csv
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RESTAURANT = ROOT / "corpus" / "restaurant"
REPEATS = 9

Json = dict[str, Any]
Timings = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Size:
    """One column of the table."""

    scenario: Path
    turns: int
    simulated_games: int
    recorded_games: int
    line: str
    hypotheses: int
    spoken_times: int


class Server:
    """`tableside serve` as a child process."""

    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def call(self, method: str, params: Json | None = None) -> Json:
        assert self.process.stdin and self.process.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        result: Json = reply["result"]
        return result

    def say(self, line: str) -> Json:
        self.call("hear", {"alternatives": [line]})
        return self.call("choose", {"rank": 1})

    def close(self) -> None:
        self.process.communicate()


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def run(*command: str | Path) -> float:
    return seconds(lambda: subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL))


def restaurant_with(copies: int, logs: list[Path], folder: Path) -> Path:
    """A scenario of so many copies of these logs. Later copies end their lines differently, as other players would."""
    shutil.copytree(RESTAURANT, folder, ignore=shutil.ignore_patterns("logs"))
    (folder / "logs").mkdir()
    endings = ["", " then", " now", " really", " actually", " I think", " you know", " okay", " I guess", " right"]
    for log in logs:
        with log.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        for copy, ending in enumerate(endings[:copies]):
            with (folder / "logs" / f"{copy}-{log.name}").open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows({**row, "say": row["say"] and row["say"] + ending} for row in rows)
    return folder


def play(server: Server, turns: int, seed: int) -> None:
    """Starts a game and says so many of the customer's logged lines."""
    chance = random.Random(seed)
    with chance.choice(sorted((RESTAURANT / "logs").glob("*.csv"))).open(encoding="utf-8", newline="") as file:
        lines = [row["say"] for row in csv.DictReader(file) if row["actor"] == "customer" and row["say"]]
    server.call("start", {"seed": seed})
    server.call("act", {"do": "enter"})
    server.call("act", {"do": "sit_on chair"})
    for turn in range(turns):
        server.say(lines[turn % len(lines)])


def time_commands(program: Path, size: Size, folder: Path) -> Timings:
    scenario, data = size.scenario, folder / "games.sqlite"
    yield "`new`", run(program, "new", folder / "new")
    yield "`completions`", run(program, "completions", "bash")
    yield "`models list`", run(program, "models", "list")
    yield "`check`", run(program, "check", scenario)
    yield "`serve`, first start (compiles)", run(program, "serve", scenario)
    yield "`serve`, later starts", run(program, "serve", scenario)
    yield "`simulate`", run(program, "simulate", scenario, "--games", str(size.simulated_games))
    yield "`eval` on one log", run(program, "eval", scenario, min((RESTAURANT / "logs").glob("*.csv")))
    yield "`label --folds 2`", run(program, "label", scenario, "--folds", "2")
    recorder = Server(program, "serve", scenario, "--data", data)
    for seed in range(size.recorded_games):
        play(recorder, 30, seed)
    recorder.close()
    yield "`export`", run(program, "export", data, "--out", folder / "tables")
    yield "`report`", run(program, "report", data, "--html", folder / "report.html")
    yield "`replay`", run(program, "replay", data, "--scenario", scenario)
    yield "`choices`", run(program, "choices", "--data", data)
    study = folder / "study.toml"
    text = (ROOT / "examples" / "paper-study.toml").read_text(encoding="utf-8")
    study.write_text(f"scenario = {json.dumps(str(scenario))}\n{text}", encoding="utf-8")
    yield "`study pilot`", run(program, "study", "pilot", study, "--participants", str(size.recorded_games))


def time_methods(server: Server, size: Size) -> Timings:
    """Each method's median, always from the same point of the same game."""
    play(server, size.turns, 0)
    saved, heard = server.call("save"), {"alternatives": [f"{size.line} {'um ' * n}" for n in range(size.hypotheses)]}
    order = {"actor": "customer", "meaning": "order(item=soup)"}
    requests: dict[str, Json] = {
        "hear": heard,
        "complete": {"text": "how much is the "},
        "more": {},
        "flag": {"ranks": [1]},
        "cancel": {},
        "choose": {"rank": 1},
        "observe": order,
        "actions": {},
        "act": {"do": "stand"},
        "wait": {},
        "failed": {"do": "stand"},
        "state": {},
        "log": {},
        "save": {},
        "load": saved,
        "start": {},
    }
    times: dict[str, list[float]] = {method: [] for method in requests}
    for _ in range(REPEATS):
        server.call("load", saved)
        for method, params in requests.items():
            if method in ("more", "choose"):
                server.call("hear", {"alternatives": ["could I get some water"]})
            if method == "failed":
                # The worst case: an action that has to be taken back.
                params = {"do": "walk door"}
                server.call("observe", {"actor": "waitress", **params})
            began = time.perf_counter()
            server.call(method, params)
            times[method].append(time.perf_counter() - began)
    for method, all_times in times.items():
        yield f"method `{method}`", statistics.median(all_times)


def time_sound(server: Server, size: Size, folder: Path) -> Timings:
    path = folder / "speech.wav"
    run("espeak-ng", "-w", path, "Could I have the steak, please? " * size.spoken_times)
    with wave.open(str(path)) as file:
        samples = {"samples": base64.b64encode(file.readframes(file.getnframes())).decode(), "rate": file.getframerate()}
    server.call("start")
    # The first request loads the model.
    server.call("hear", {"samples": ""})
    yield "method `hear`, a WAV file", seconds(lambda: server.call("hear", {"audio": str(path)}))
    yield "method `hear`, samples", seconds(lambda: server.call("hear", samples))


def measure(program: Path, size: Size, folder: Path, can_hear: bool) -> dict[str, float]:
    folder.mkdir()
    timings = dict(time_commands(program, size, folder))
    server = Server(program, "serve", size.scenario)
    try:
        timings.update(time_methods(server, size))
        if can_hear:
            timings.update(time_sound(server, size, folder))
    finally:
        server.close()
    return timings


def shown(duration: float) -> str:
    return f"{duration:.1f} s" if duration >= 1 else f"{duration * 1000:.{1 if duration < 0.01 else 0}f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", nargs="?", type=Path, default=ROOT / "target" / "release" / "tableside")
    program = parser.parse_args().program.resolve()
    models = json.loads(subprocess.check_output([program, "models", "list", "--json"]))
    can_hear = bool(models["engines"] and shutil.which("espeak-ng"))
    logs = sorted((RESTAURANT / "logs").glob("*.csv"))
    long_line = "I would like the steak and two glasses of red wine, " * 10
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ.update(TABLESIDE_HOME=str(folder / "home"), TABLESIDE_MODELS=models["folder"])
        small = Size(restaurant_with(1, logs[:10], folder / "few"), 3, 10, 1, "the steak please", 1, 1)
        large = Size(restaurant_with(10, logs, folder / "many"), 300, 1000, 30, long_line, 10, 10)
        columns = []
        for name, size in (("small", small), ("large", large)):
            print(f"timing the {name} input", file=sys.stderr)
            columns.append(measure(program, size, folder / name, can_hear))
    print("| | small | ten times the usual |\n| --- | --- | --- |")
    for label, few, many in (
        ("logs", "10", f"{10 * len(logs)}"),
        ("games simulated; recorded or piloted", *(f"{it.simulated_games}; {it.recorded_games}" for it in (small, large))),
        ("turns so far", f"{small.turns}", f"{large.turns}"),
        ("hypotheses × words heard", *(f"{it.hypotheses} × {len(it.line.split())}" for it in (small, large))),
    ):
        print(f"| *{label}* | *{few}* | *{many}* |")
    for label in columns[0]:
        print(f"| {label} | {' | '.join(shown(column[label]) for column in columns)} |")


if __name__ == "__main__":
    main()
