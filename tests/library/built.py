"""Where things are, and the manual's examples."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ORIEL", ROOT / "build/bin/oriel")).resolve()
BUILD = PROGRAM.parents[1]


def run(*command: object, **options) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def blocks(page: str, language: str) -> list[str]:
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def frames_of(clip: object) -> list[str]:
    """A digest of each."""
    lines = run("ffmpeg", "-v", "error", "-i", clip, "-f", "framemd5", "-").splitlines()
    return [line.split()[-1] for line in lines if not line.startswith("#")]
