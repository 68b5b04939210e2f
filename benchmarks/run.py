"""Print every ratio, or only those of the named benchmarks: python benchmarks/run.py [NAME …]

Each ratio sets Ludogen beside a peer or a baseline, measured in the same run. Peers come with
`pip install -e '.[bench]'`; LUDOGEN_PEERS may name another Python that has them.
"""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from measuring import PeerMissingError

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    missed = 0
    for name in names or NAMES:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= {"LUDOGEN_RUNS": f"{scratch}/runs", "PREFECT_HOME": f"{scratch}/prefect"}
            try:
                for ratio in import_module(f"bench_{name}").measure():
                    print(f"  {ratio}", flush=True)
                    missed += not ratio.met
            except PeerMissingError as error:
                print(f"  not measured: {error}")
                missed += 1
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
