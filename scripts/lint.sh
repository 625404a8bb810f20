#!/usr/bin/env bash
# Usage: lint.sh [--format]
# Runs every linter, even after one has failed, or with --format only rewrites the layout of the code.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

# on PATTERN... -- COMMAND... runs the command on the matching files that git does not ignore, if there are any.
on() {
  local patterns=() files=() file
  while [[ $1 != -- ]]; do patterns+=("$1") && shift; done
  shift
  while IFS= read -r -d '' file; do
    if [[ -f $file ]]; then files+=("$file"); fi
  done < <(git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}")
  echo "$* (${#files[@]} files)"
  if ((${#files[@]} > 0)) && ! "$@" "${files[@]}"; then failed+=("$1"); fi
}

git rev-parse --git-dir >/dev/null || exit
failed=()
cpp=('*.cpp' '*.hpp' '*.h')
if [[ ${1:-} == --format ]]; then
  on "${cpp[@]}" -- clang-format -i
  on '*.py' '*.pyi' -- ruff check --quiet --select I --fix
  on '*.py' '*.pyi' -- ruff format --quiet
else
  on "${cpp[@]}" -- clang-format --dry-run --Werror
  on '*.py' '*.pyi' -- ruff format --quiet --diff
  on '*.py' '*.pyi' -- ruff check --quiet
  on '*.py' ':!tests/' -- mypy
  on '*.sh' .ci/run -- shellcheck
  npm --prefix web run --silent lint || failed+=(web)
  on '*.cpp' -- python scripts/tidy.py
fi

if ((${#failed[@]} > 0)); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
