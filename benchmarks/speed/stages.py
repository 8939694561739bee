"""One audit in this process, timed by stage: python stages.py COMMAND DATA OPTIONS_AS_JSON"""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path

STAGES = ["Imports", "Reading", "Training", "Judging", "Writing the report"]


def main(command, data, options):
    began = {"Imports": time.perf_counter()}
    from auditor.api.running import run_and_write
    from auditor.spec import build_spec

    spec = build_spec(json.loads(options))
    run_and_write(
        data, spec, command == "audit", Path("out"), lambda stage, _: began.setdefault(stage, time.perf_counter())
    )
    took = {stage: end - start for (stage, start), (_, end) in pairwise([*began.items(), ("", time.perf_counter())])}
    print(json.dumps([f"{took[stage]:.1f} s" if stage in took else "" for stage in STAGES]))


if __name__ == "__main__":
    main(*sys.argv[1:])
