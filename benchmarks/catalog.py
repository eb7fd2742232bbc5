"""Time and memory to read, check and plan a large PO file: python -m benchmarks.catalog"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (10_000, 50_000)
MOST_SECONDS, MOST_MEGABYTES = 10, 500


def catalog(entries: int) -> str:
    chance = random.Random(5)
    english, german = (
        ["".join(chance.choices(letters, k=6)) for _ in range(3000)] for letters in ("aeothnrs", "eäunchzg")
    )
    lines = ['msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n']
    for number in range(entries):
        words, tail = chance.choices(range(3000), k=chance.randint(2, 12)), chance.choice(["", ".", " %s", " {name}"])
        source, text = (" ".join(own[each] for each in words) + tail for own in (english, german))
        lines.append(f'#: app.py:{number}\nmsgid "{source}"\nmsgstr "{text}"\n')
    return "\n".join(lines)


def main() -> int:
    met = True
    for entries in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "de.po").write_text(catalog(entries), encoding="utf-8")
            command = "review", "de.po", "--reviewer", "inbox:nobody", "--dry-run", "--store", "log.sqlite"
            started = time.monotonic()
            process = subprocess.Popen(
                [sys.executable, "-m", "blindread", *command], cwd=folder, stdout=subprocess.DEVNULL
            )
            _, status, used = os.wait4(process.pid, 0)
        seconds, megabytes = time.monotonic() - started, used.ru_maxrss / 1024
        print(
            f"{entries:,} entries: {seconds:.1f} s ({used.ru_utime + used.ru_stime:.1f} s of CPU), {megabytes:.0f} MB"
        )
        met = met and status == 0 and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
    return int(not met)


if __name__ == "__main__":
    raise SystemExit(main())
