"""A GPU that is lost in mid-clip: tests/support/failing_driver.cpp."""

import json
import sys
from pathlib import Path

import pytest


def failing_gpu(program: Path, folder: Path, call: str, calls_that_work: int = 8) -> dict[str, str]:
    """The variables with which a process uses that driver."""
    if sys.platform != "linux":
        pytest.skip("the failing driver is built only on Linux")
    driver = {"library_path": str(program.with_name("libfailing_driver.so")), "api_version": "1.3.0"}
    manifest = folder / "driver.json"
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    return {"VK_DRIVER_FILES": str(manifest), "FAILING_CALL": call, "CALLS_THAT_WORK": str(calls_that_work)}
