"""survey-core, run in Node, as the judge of what the browser does."""

import json
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

NOW = datetime(2026, 1, 15, 12, tzinfo=UTC)
SEED = int(os.environ.get("FORMGATE_TEST_SEED", "1"))
# The packages: the version that the Hub gives respondents, and the newest that we know.
CORES = ("survey-core", "survey-core-reference")


def ask(script, **request):
    done = subprocess.run(
        # survey-core's garbage is short-lived, and a larger young heap is collected less often.
        [
            "node",
            "--min-semi-space-size=64",
            "--single-threaded-gc",
            Path(__file__).parent / script,
        ],
        input=json.dumps({"now": NOW.isoformat(), "seed": SEED, **request}),
        capture_output=True,
        text=True,
        check=False,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
