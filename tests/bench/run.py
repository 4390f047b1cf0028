"""Runs the benchmarks. `make bench` builds n88ray and its peers, and puts them on PATH first."""
import argparse
from pathlib import Path

import alone
import peers
from inputs import Inputs


def main() -> None:
    groups = {group.__name__: group for group in peers.GROUPS + alone.GROUPS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for scenes and pictures")
    parser.add_argument("--scenes", type=Path, help="a folder whose files replace those of the same name")
    parser.add_argument("only", nargs="*", metavar="GROUP", help=", ".join(groups))
    options = parser.parse_args()
    for name in set(options.only) - set(groups):
        parser.error(f"no group {name}; there are {', '.join(groups)}")
    options.work.mkdir(parents=True, exist_ok=True)
    print(f"{peers.THREADS} threads. Rows give n88ray's time, the other's, and how many times as fast n88ray is.")
    for name in options.only or groups:
        print(f"\n{name}: {groups[name].__doc__}", flush=True)
        groups[name](Inputs(options.work, options.scenes))


if __name__ == "__main__":
    main()
