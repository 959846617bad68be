"""Builds the Hub into every wheel, since built files are not committed."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHub(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # In a checkout the Makefile builds the Hub, and only when it has changed.
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Formgate needs Node.js 20.19 or newer, with npm on PATH.")
        if not Path(self.root, "node_modules").exists():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
