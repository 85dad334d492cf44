#!/usr/bin/env python3
"""Measure the CHECKOUT solver and the editorial's backtracking on dense inputs.

The inputs come from a seed. Each is the piece counts of a legal board that this
script packs itself, so each has a placement, and neither solver has a say in
which inputs are chosen. Every printed board is checked. Needs `rustc`.

Exit status: 0, or 1 if a solver printed a wrong board or did not build.
"""

import argparse
import functools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOLVERS = {
    "checkout": ROOT / "problems/checkout.rs",
    "backtracking": ROOT / "testdata/checkout/solutions/tle/backtracking.rs",
}
LETTERS = "KQRBN"
SIDES = range(7, 13)
PACKING_ROUNDS = 3000

# A letter, a row and a column.
Piece = tuple[str, int, int]


@dataclass(frozen=True)
class Task:
    side: int
    counts: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join(map(str, (self.side, *self.counts)))


@dataclass(frozen=True)
class Run:
    task: Task
    solved: bool
    wrong: bool
    seconds: float


def clash(first: Piece, second: Piece) -> bool:
    rows, columns = abs(first[1] - second[1]), abs(first[2] - second[2])
    letters = {first[0], second[0]}
    return (
        rows == columns == 0
        or ("K" in letters and max(rows, columns) == 1)
        or (bool(letters & {"Q", "R"}) and min(rows, columns) == 0)
        or (bool(letters & {"Q", "B"}) and rows == columns)
        or ("N" in letters and rows * columns == 2)
    )


@functools.cache
def clash_table(side: int) -> tuple[list[Piece], list[int]]:
    """Return every possible piece and, as a bit set, those that clash with it."""
    lines = range(side)
    pieces = [
        (letter, row, col) for letter in LETTERS for row in lines for col in lines
    ]
    enemies = [
        sum(1 << index for index, other in enumerate(pieces) if clash(piece, other))
        for piece in pieces
    ]
    return pieces, enemies


def dense_task(side: int, rng: random.Random) -> Task:
    """Pack a board by hill climbing: force a piece in, refill, keep if no worse."""
    pieces, enemies = clash_table(side)
    area = side * side
    squares = {
        letter: ((1 << area) - 1) << (kind * area)
        for kind, letter in enumerate(LETTERS)
    }
    # Random caps and values give every mix, from all knights to mostly queens.
    queens = min(rng.randrange(side), rng.randrange(side))
    rooks = min(rng.randrange(side - queens), rng.randrange(side - queens))
    caps = {"Q": queens, "R": rooks, "N": area}
    caps |= {"K": rng.randrange(area // 4 + 1), "B": rng.randrange(2 * side - 1)}
    values = {"Q": 100.0, "R": 100.0, "N": 1.0}
    values |= {"K": rng.uniform(1, 3), "B": rng.uniform(1, 3)}
    order = sorted(LETTERS, key=values.__getitem__, reverse=True)

    def refill(board: list[int]) -> None:
        safe = -1
        counts = dict.fromkeys(LETTERS, 0)
        for index in board:
            safe &= ~enemies[index]
            counts[pieces[index][0]] += 1
        for letter in order:
            while counts[letter] < caps[letter] and (open_ := safe & squares[letter]):
                # The last open square before a random one, or else the last of all.
                cut = LETTERS.index(letter) * area + rng.randrange(area)
                index = (open_ % (1 << cut) or open_).bit_length() - 1
                board.append(index)
                safe &= ~enemies[index]
                counts[letter] += 1

    best: list[int] = []
    best_value = 0.0
    for _ in range(PACKING_ROUNDS):
        forced = rng.randrange(len(pieces))
        letter = pieces[forced][0]
        if caps[letter] == 0:
            continue
        board = [index for index in best if not enemies[forced] >> index & 1]
        alike = [index for index in board if pieces[index][0] == letter]
        if len(alike) == caps[letter]:
            board.remove(rng.choice(alike))
        board.append(forced)
        refill(board)
        value = sum(values[pieces[index][0]] for index in board)
        if value >= best_value - 1e-6:
            best, best_value = board, value
    letters = [pieces[index][0] for index in best]
    return Task(side, tuple(map(letters.count, LETTERS)))


def is_right(task: Task, output: str) -> bool:
    rows = output.splitlines()
    pieces = [
        (letter, row, column)
        for row, line in enumerate(rows)
        for column, letter in enumerate(line)
        if letter != "."
    ]
    return (
        [len(line) for line in rows] == [task.side] * task.side
        and tuple(map(output.count, LETTERS)) == task.counts
        and len(pieces) == sum(task.counts)
        and not any(clash(a, b) for i, a in enumerate(pieces) for b in pieces[:i])
    )


def attempt(program: Path, task: Task, limit: float) -> Run:
    start = time.perf_counter()
    try:
        # The program's own folder holds no CHECKOUT.IN, so it reads the pipe.
        done = subprocess.run(
            [program],
            input=f"{task}\n",
            cwd=program.parent,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=limit,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Run(task, solved=False, wrong=False, seconds=limit)
    seconds = time.perf_counter() - start
    answered = done.returncode == 0
    right = answered and is_right(task, done.stdout)
    return Run(task, solved=right, wrong=answered and not right, seconds=seconds)


def report(name: str, runs: list[Run], limit: float) -> None:
    def shown(seconds: float) -> str:
        return f"> {limit:g} s" if seconds >= limit else f"{1000 * seconds:.1f} ms"

    print(f"\n{name}\n{'M':>4}{'inputs':>8}{'solved':>9}{'median':>11}{'slowest':>11}")
    sides = sorted({run.task.side for run in runs})
    groups = {
        str(side): [run for run in runs if run.task.side == side] for side in sides
    }
    for label, group in (groups | {"all": runs}).items():
        share = sum(run.solved for run in group) / len(group)
        times = [run.seconds for run in group]
        median, slowest = shown(statistics.median_high(times)), shown(max(times))
        print(f"{label:>4}{len(group):>8}{share:>9.1%}{median:>11}{slowest:>11}")
    for run in runs:
        if run.wrong:
            print(f"WRONG BOARD for {run.task}")
    sys.stdout.flush()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--count", type=int, default=120, help="inputs; default: 120")
    parser.add_argument(
        "--seconds",
        type=float,
        default=1.0,
        help="wall-clock limit of a run; default: 1",
    )
    parser.add_argument("--only", choices=SOLVERS, help="measure one solver")
    parser.add_argument("--list", action="store_true", help="only print the inputs")
    options = parser.parse_args()
    if options.count < 1 or not options.seconds > 0:
        parser.error("--count and --seconds must be positive")

    rng = random.Random(options.seed)
    tasks = [dense_task(SIDES[i % len(SIDES)], rng) for i in range(options.count)]
    if options.list:
        print(*tasks, sep="\n")
        return 0

    wrong = False
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.only] if options.only else SOLVERS:
            program = Path(folder, f"{name}.exe" if sys.platform == "win32" else name)
            flags = ["--edition", "2021", "-O", "-o", str(program)]
            try:
                subprocess.run(["rustc", *flags, SOLVERS[name]], check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                sys.exit(f"cannot build {SOLVERS[name]}: {error}")
            runs = [attempt(program, task, options.seconds) for task in tasks]
            report(name, runs, options.seconds)
            wrong |= any(run.wrong for run in runs)
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
