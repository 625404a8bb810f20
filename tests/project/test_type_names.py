"""Two types of one name in one namespace link without complaint, and then share a destructor."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def defined_twice(headers: Iterable[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for text in headers:
        scopes: list[str] = []
        for line in text.splitlines():
            if opened := re.fullmatch(r"namespace ([\w:]+) \{", line):
                scopes.append(opened[1])
            elif line.startswith("}  // namespace"):
                scopes = scopes[:-1]
            elif defined := re.match(r"(?:struct|class|enum class) (?:ORIEL_API )?(\w+) [^;]*\{", line):
                counts["::".join([*scopes, defined[1]])] += 1
    return [name for name, count in counts.items() if count > 1]


def test_no_two_headers_define_the_same_type() -> None:
    files = [file for folder in ("include", "src", "apps") for file in (ROOT / folder).rglob("*.hpp")]
    assert files
    assert defined_twice(file.read_text(encoding="utf-8") for file in files) == []


def test_a_clash_is_found() -> None:
    header = "namespace {} {{\nstruct Pose {{\n}};\n}}  // namespace\n"
    assert defined_twice(map(header.format, ["a", "a::b", "a"])) == ["a::Pose"]
