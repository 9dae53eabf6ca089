"""Writes the licences of the crates that a wheel links to NOTICE-CRATES.

With `--check` it writes nothing, and fails if that file is out of date.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
NOTICE = ROOT / "NOTICE-CRATES"
TARGETS = [
    f"{processor}-{system}"
    for processor in ("x86_64", "aarch64")
    for system in ("unknown-linux-gnu", "apple-darwin", "pc-windows-msvc")
]
PREFACE = """\
evomino's Python extension links these Rust crates, and Rust's standard library, which is copyright
The Rust Project Contributors (MIT OR Apache-2.0). The crates' own licence files follow the list.
A crate that has none is listed with its authors, and its licence's text is among the others.
`python python/licences.py` writes this file.
"""


def cargo(arguments: str) -> str:
    """What a Cargo command prints."""
    words = ["cargo", *arguments.split(), "--locked"]
    return subprocess.check_output(words, cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[dict[str, Any]]:
    """Their metadata. Build scripts and macros run only in the compiler, so they are left out."""
    targets = " ".join(f"--target {target}" for target in TARGETS)
    tree = cargo(f"tree -p evomino-python --edges normal,no-proc-macro --prefix none {targets}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata --format-version 1"))["packages"]
    return [
        crate
        for crate in sorted(crates, key=lambda crate: (crate["name"], crate["version"]))
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    ]


def is_licence(path: Path) -> bool:
    """Some crates were packed with the name of a link's target in place of its text."""
    is_named_so = re.match("(un)?licen[cs]e|copying|copyright|notice", path.name, re.IGNORECASE)
    return bool(is_named_so) and not path.read_bytes().startswith(b"../")


def notice() -> str:
    """The crates, and then each different text once, under the crates that have it."""
    rows = []
    texts: dict[str, tuple[str, set[str]]] = {}
    for crate in linked_crates():
        folder = Path(crate["manifest_path"]).parent
        paths = sorted(filter(is_licence, folder.iterdir()))
        # Without a file, the manifest's authors are the only word on who holds the copyright.
        holders = "" if paths else f", by {', '.join(crate['authors'])}"
        rows.append(f"{crate['name']} {crate['version']}: {crate['license']}{holders}")
        for path in paths:
            text = path.read_text(encoding="utf-8").strip("\n")
            texts.setdefault(" ".join(text.split()), (text, set()))[1].add(crate["name"])
    rule = "=" * 80
    parts = [
        f"{rule}\n{', '.join(sorted(own))}\n{rule}\n\n{text}\n" for text, own in texts.values()
    ]
    return "\n".join([PREFACE, *rows, "", *parts])


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        NOTICE.write_text(notice(), encoding="utf-8", newline="\n")
    elif NOTICE.read_text(encoding="utf-8") != notice():
        sys.exit(f"{NOTICE.name} is out of date; run `python python/licences.py`")
