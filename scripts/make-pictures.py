#!/usr/bin/env python3
"""Makes the pictures in docs/pictures, by running the two tutorials.

Needs Linux, Chromium, xclip and a desktop; `xvfb-run` gives one. The variable RUNNER
names the build to use, which by default is the installed one.
"""

import html
import os
import pty
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
RUNNER = os.environ.get("RUNNER", "runner")
COLOURS = {
    "2": "#9aa0a6",
    "31": "#ff7b72",
    "32": "#7ee787",
    "33": "#f2cc60",
    "36": "#79c0ff",
}
PLAIN = "#e6edf3"
LINE_HEIGHT = 19


def blocks(tutorial: str, kind: str) -> list[str]:
    text = (DOCS / tutorial).read_text()
    return re.findall(f"```{kind}\n(.*?)```", text, flags=re.DOTALL)


def in_terminal(*arguments: str) -> str:
    """In a terminal, the runner colours and wraps what it prints."""
    ours, theirs = pty.openpty()
    subprocess.run(
        [RUNNER, *arguments], stdout=theirs, stderr=subprocess.DEVNULL, check=False
    )
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return terminal.read(1 << 16).decode().replace("\r", "")


def coloured(line: str) -> str:
    spans, colour = "", PLAIN
    for code, text in re.findall(r"(?:\x1b\[(\d+)m)?([^\x1b]*)", line):
        colour = PLAIN if code == "0" else COLOURS.get(code, colour)
        if text:
            spans += f'<tspan fill="{colour}">{html.escape(text)}</tspan>'
    return spans


def draw(text: str, path: Path) -> None:
    lines = text.splitlines()
    rows = [
        f'<text x="14" y="{LINE_HEIGHT * number + 8}" xml:space="preserve">{coloured(line)}</text>'
        for number, line in enumerate(lines, 1)
    ]
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="820" height="{LINE_HEIGHT * len(lines) + 22}" '
        'font-family="monospace" font-size="13">\n'
        '<rect width="100%" height="100%" rx="6" fill="#161b22"/>\n'
        + "\n".join(rows)
        + "\n</svg>\n"
    )


def slow_paste() -> None:
    page = blocks("tutorial-pupil.md", "text")[0]
    subprocess.run([RUNNER, "import"], input=page, text=True, check=True)
    source = Path("problems/two_gifts.rs")
    before, rest = source.read_text().split("fn solve(")
    slow = blocks("tutorial-pupil.md", "rust")[0]
    source.write_text(before + slow + rest.split("\n}\n", 1)[1])
    session = ""
    for command in ["test", "paste"]:
        session += f"$ runner {command} two_gifts\n" + in_terminal(command, "two_gifts")
    draw(session.replace(f"{Path.cwd()}/", ""), DOCS / "pictures/paste.svg")


def scoreboard() -> None:
    shutil.copytree(DOCS / "example", ".", dirs_exist_ok=True)
    for block in blocks("tutorial-coach.md", "console")[:2]:
        subprocess.run([RUNNER, *block.splitlines()[0].split()[2:]], check=False)
    flags = [
        "--headless",
        "--disable-gpu",
        "--hide-scrollbars",
        "--window-size=820,455",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    picture = f"--screenshot={DOCS}/pictures/scoreboard.png"
    subprocess.run(
        ["chromium", *flags, "--user-data-dir=profile", picture, "scores.html"],
        check=True,
    )


def main() -> None:
    (DOCS / "pictures").mkdir(exist_ok=True)
    for make in [slow_paste, scoreboard]:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["RUNNER_CACHE_DIR"] = "cache"
            make()
            os.chdir(DOCS)


if __name__ == "__main__":
    main()
