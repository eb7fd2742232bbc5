"""Measure blindread beside its peers, in one run: `builtin` and prose checkers, `write` and translation-agent."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import peers_review, peers_write

TABLES = ("review", "write")


def _print_table(rows: Iterator[Sequence[str]]) -> None:
    heading = next(rows)
    print(f"\n| {' | '.join(heading)} |\n{'| --- ' * len(heading)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="folder with mqm_*.jsonl.gz and onestop.jsonl.gz, for review")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--words", type=int, default=8_000, help="words in each sample that is reviewed")
    parser.add_argument("--sizes", type=int, nargs="+", default=(5_000, 50_000), help="words that are translated")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if "review" in args.only:
        if not args.data:
            parser.error("the review table needs --data")
        _print_table(peers_review.rows(args.data, args.words, args.seed))
    if "write" in args.only:
        _print_table(peers_write.rows(args.sizes, args.seed))


if __name__ == "__main__":
    main()
