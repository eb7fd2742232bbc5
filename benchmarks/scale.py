"""Measure blindread with many workers, events and listeners. Exits with 1 if a target is missed.

python -m benchmarks.scale [--only NAME] [--seed N] [--data DIR]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scale_events import events
from benchmarks.scale_team import streams, takeover, team, workers
from tests.faults.rig import rigged
from tests.postgres import Postgres

MEASURES = {each.__name__: each for each in (workers, takeover, events, streams, team)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=MEASURES, action="append")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data", type=Path, help="where to make the stores (default: a temporary folder)")
    given = parser.parse_args()
    met = True
    with Postgres() as postgres:
        for name in given.only or MEASURES:
            with TemporaryDirectory(dir=given.data) as folder, rigged(folder, given.seed, postgres) as rig:
                for figure in MEASURES[name](rig):
                    print(figure, flush=True)
                    met &= figure.met
    return int(not met)


if __name__ == "__main__":
    raise SystemExit(main())
