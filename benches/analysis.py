#!/usr/bin/env python3
"""Check `tableside report` against pandas and SciPy on the exported tables, and time both commands on many turns.

    analysis.py [--tableside target/release/tableside] [--turns 100000] [--keep FOLDER] [FILE...]

With data files, checks their report. With none, makes up studies between, within and partly within subjects, checks
those, and measures `export` and `report`. Needs pandas and SciPy. Prints one JSON object, and fails on disagreement.
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy
import pandas  # type: ignore[import-untyped]
from scipy import stats  # type: ignore[import-untyped]

CONDITIONS = ["text+context", "text-only", "context-only"]
SETS = ["greet", "ask_seat", "ask_list", "ask_advice", "pick", "add", "thank", "praise", "ask_total", "pay", "part"]
# Two runs of a resampling agree only so far: in p, and in an interval's ends as a share of its width.
TOLERANCE = {"value": 1e-9, "exact_p": 1e-9, "holm": 1e-9, "sampled_p": 0.03, "interval": 0.15}
# Run from a fresh small process, since a child's peak memory starts at its parent's.
METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))"""


def insert(database: sqlite3.Connection, table: str, **row: object) -> int | None:
    """Add a row, and give its key."""
    marks = ", ".join("?" * len(row))
    return database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", list(row.values())).lastrowid


def make_up_turn(
    database: sqlite3.Connection, rng: random.Random, session: int | None, turn: int, skill: float
) -> None:
    """Add a turn with its options, and three moves."""
    ends = ["chosen", "auto", "aborted", "superseded", "interrupted"]
    outcome = rng.choices(ends, [7 * skill, skill, 1, 0.4, 0.1])[0]
    rank = {"chosen": min(1 + int(rng.expovariate(skill)), 15), "auto": 1}.get(outcome)
    pages = (rank + 4) // 5 if rank else rng.randint(1, 2)
    heard = "" if rng.random() < 0.1 else f"could I have number {rng.randrange(999)} please"
    meaning = f"{SETS[min(max(round(rng.gauss(turn - 1, 1)), 0), len(SETS) - 1)]}(thing=one; count=2)"
    flagged = {place for place in range(1, 5 * pages + 1) if place == rank or rng.random() < 0.05}
    text = "Could I have two of those, please?"
    for place in range(1, 5 * pages + 1):
        option = {"rank": place, "text": text, "meaning": meaning, "confidence": round(rng.random(), 6)}
        insert(database, "options", session=session, turn=turn, flagged=place in flagged, **option)
    for beat in range(3 * turn - 2, 3 * turn + 1):
        move = {"kind": "move", "actor": "somebody", "say": text, "meaning": meaning}
        insert(database, "beats", session=session, beat=beat, at_ms=3000 * beat, **move)
    row = {
        "beats_before": 3 * turn - 3,
        "at_ms": 9000 * turn,
        "engine": "made-up",
        "doubtful": 0,
        "remembered": 0,
        "heard": heard,
        "hypotheses": json.dumps([heard] * 3 if heard else []),
        "recognition_failure": not heard,
        "options_shown": 5 * pages,
        "options_flagged": len(flagged),
        "pages_viewed": pages,
        "outcome": outcome,
        "rank": rank,
        "meaning": rank and meaning,
        "sure": outcome == "auto",
        "plan_failure": rank and rng.random() < 0.04,
        "speech_ms": 1500,
        "recognition_ms": 300,
        "ranking_ms": 4,
        "flag_ms": rng.randrange(4000),
        "choose_ms": int(rng.uniform(500, 2500) * (rank or 4)),
    }
    insert(database, "turns", session=session, turn=turn, **row)


def make_up(program: str, file: Path, people: list[list[int]], turns: int) -> Path:
    """Write a data file in which each person plays the conditions listed for them."""
    file.unlink(missing_ok=True)
    subprocess.run([program, "serve", "--data", file], stdin=subprocess.DEVNULL, check=True)
    rng = random.Random(1)
    fixed = {"study": "Made-up turns", "scenario": "none", "corpus_hash": "0", "version": "0", "ranker": "learned"}
    with closing(sqlite3.connect(file)) as database, database:
        for person, conditions in enumerate(people):
            knack = rng.uniform(0.7, 1.4)
            for condition in conditions:
                game = {"id": str(uuid.UUID(int=rng.getrandbits(128))), "condition": CONDITIONS[condition]}
                more = {"participant": f"P{person}", "pilot": 1, "flagging": 1, "seed": "0", "npc": 1}
                session = insert(database, "sessions", status="complete", **game, **more, **fixed)
                for turn in range(1, turns + 1):
                    make_up_turn(database, rng, session, turn, knack * [1.0, 0.6, 0.3][condition])
    return file


def observations(folder: Path, first: int | None) -> dict[str, Any]:
    """For each measure and each point of the rank curve, the rows that it is the mean of, in a column `x`."""
    sessions, turns, options = (
        pandas.read_csv(folder / f"{table}.csv", dtype={"unit": str}) for table in ("sessions", "turns", "options")
    )
    turns = turns[(turns["outcome"] != "interrupted") & (turns["turn"] <= (first or numpy.inf))]
    flagging = sessions[sessions["flagging"] == 1]["session"]
    flaggable = turns[turns["session"].isin(flagging) & (turns["outcome"] != "auto")]
    shown = options.merge(flaggable[["session", "turn"]])
    values = {
        "mean_rank": turns["rank"],
        "aborts_with_superseded": turns["outcome"].isin(["aborted", "superseded"]),
        "aborts_without_superseded": turns[turns["outcome"] != "superseded"]["outcome"] == "aborted",
        "recognition_failures": turns["recognition_failure"],
        "plan_recognition_failures": turns["plan_failure"],
        "mean_reciprocal_rank": (1 / turns["rank"]).fillna(0),
        "time_to_choose": turns[turns["outcome"] == "chosen"]["choose_ms"] / 1000,
        "time_to_flag": flaggable["flag_ms"] / 1000,
        "pages_viewed": turns["pages_viewed"],
        **{f"rank {rank}": turns["rank"] <= rank for rank in range(1, 51)},
    }
    rows = {name: turns.assign(x=x.astype(float)).dropna(subset="x") for name, x in values.items()}
    return rows | {"relevant_options": shown.assign(x=shown["flagged"])}


def shares(rows: Any, condition: str) -> Any:
    """Each participant's sum and count."""
    return rows[rows["condition"] == condition].groupby("unit")["x"].agg(["sum", "count"])


def pooled(table: Any, chosen: Any, axis: int) -> Any:
    """The mean over all rows of the participants at the positions `chosen`."""
    places = chosen.astype(int)
    return table["sum"].to_numpy()[places].sum(axis) / table["count"].to_numpy()[places].sum(axis)


def interval_gap(table: Any, ours: list[float]) -> float:
    """How far an interval's ends are from SciPy's, as a share of its width."""
    sample = (numpy.arange(len(table)),)
    ends = stats.bootstrap(sample, lambda chosen, axis: pooled(table, chosen, axis), method="percentile", rng=0)
    low, high = ends.confidence_interval
    return float(max(abs(low - ours[0]), abs(high - ours[1])) / max(high - low, 1e-6))


def scipy_p(one: Any, other: Any) -> float | None:
    """SciPy's permutation test; it has none for groups that partly overlap."""
    paired, table = len(one.index.intersection(other.index)), pandas.concat([one, other])
    if paired and not paired == len(one) == len(other):
        return None
    result = stats.permutation_test(
        (numpy.arange(len(one)), numpy.arange(len(one), len(table))),
        lambda a, b, axis: abs(pooled(table, a, axis) - pooled(table, b, axis)).round(10),
        permutation_type="samples" if paired else "independent",
        alternative="greater",
        rng=0,
    )
    return float(result.pvalue)


def check(program: str, files: list[Path], folder: Path, first: int | None, gaps: dict[str, list[float]]) -> None:
    """Add to `gaps` the distance of each reported number from pandas's or SciPy's."""
    subprocess.run([program, "export", *files, "--out", folder], check=True, stdout=subprocess.DEVNULL)
    limit = ["--first", str(first)] if first else []
    report = json.loads(subprocess.check_output([program, "report", *files, "--json", *limit]))
    rows = observations(folder, first)
    for results in report["conditions"]:
        curve = {f"rank {rank}": point for rank, point in enumerate(results["rank_curve"], 1)}
        for name, ours in (results["measures"] | curve).items():
            x = rows[name][rows[name]["condition"] == results["condition"]]["x"]
            gaps["value"].append(abs(len(x) - ours["count"]) + (abs(x.mean() - ours["value"]) if len(x) else 0))
            if ours["interval"]:
                gaps["interval"].append(interval_gap(shares(rows[name], results["condition"]), ours["interval"]))
    tested = pandas.DataFrame([it for it in report["comparisons"] if it["p"]], columns=["measure", "p", "p_holm"])
    for _, family in tested.sort_values("p").groupby("measure"):
        holm = (family["p"] * numpy.arange(len(family), 0, -1)).cummax().clip(upper=1)
        gaps["holm"].extend(abs(holm - family["p_holm"]))
    for ours in report["comparisons"]:
        p = ours["p"] and scipy_p(*(shares(rows[ours["measure"]], condition) for condition in ours["conditions"]))
        if p:
            gaps["exact_p" if ours["exact"] else "sampled_p"].append(abs(p - ours["p"]))


def cost(*command: str | Path) -> dict[str, float]:
    """The best wall and processor seconds of three runs, and the most memory."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        used = subprocess.check_output([sys.executable, "-S", "-c", METER, *command]).split()
        runs.append((time.perf_counter() - start, *map(float, used)))
    wall, processor, memory = zip(*runs, strict=True)
    return {"seconds": round(min(wall), 2), "cpu_seconds": round(min(processor), 2), "peak_mb": round(max(memory))}


def main() -> None:
    """Run the checks and print their results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--tableside", default="target/release/tableside")
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="leave the made-up files and their tables in this folder")
    options = parser.parse_args()
    program, results = options.tableside, {}
    gaps: dict[str, list[float]] = {kind: [] for kind in TOLERANCE}
    designs = {
        "between": [[person % 3] for person in range(15)],
        "between-large": [[person % 3] for person in range(50)],
        "within": [[0, 1, 2]] * 9,
        "within-large": [[0, 1, 2]] * 24,
        "partly-within": [[0, 1, 2]] * 4 + [[0], [1], [1, 2]],
    }
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        made_up = ([make_up(program, folder / f"{name}.sqlite", people, 16)] for name, people in designs.items())
        for files in [options.files] if options.files else made_up:
            for first in (None, 10):
                check(program, files, folder / "tables", first, gaps)
        if options.turns and not options.files:
            file = make_up(program, folder / "many.sqlite", [[n % 3] for n in range(options.turns // 20)], 20)
            results["export"] = cost(program, "export", file, "--out", folder / "tables")
            results["report"] = cost(program, "report", file, "--html", folder / "report.html")
    worst = {kind: {"checked": len(found), "worst": float(numpy.max([0, *found]))} for kind, found in gaps.items()}
    print(json.dumps(results | worst, indent=2))
    sys.exit(not all(worst[kind]["worst"] <= tolerance for kind, tolerance in TOLERANCE.items()))


if __name__ == "__main__":
    main()
