#!/usr/bin/env bash
# Usage: install-environment.sh PREFIX FILE
# Installs the packages of an environment file into PREFIX, unless it has done so since the file last changed.
set -euo pipefail

prefix=$1
file=$2
root=$(cd "$(dirname "$0")/.." && pwd)
installed=$prefix/conda-meta/oriel-$(basename "$file")

if cmp -s "$file" "$installed"; then exit; fi

if [[ $prefix == *[[:space:]:]* && $(<"$file") == *compiler* ]]; then
  echo "$prefix: conda's compilers do not work from a path with a space or a colon." >&2
  echo "Keep the environment elsewhere, for example: export ORIEL_ENV=/var/tmp/oriel-env" >&2
  exit 1
fi

if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  installer=$root/.tools/micromamba
  [[ -x $installer ]] || bash "$root/scripts/fetch-micromamba.sh" "$installer"
  export MAMBA_ROOT_PREFIX=$root/.tools/cache # Leaves the home folder alone.
fi

# The three installers differ in how they update from a file, but all take a list of packages alike.
if [[ $(uname) == Linux ]]; then selector='s/sel(linux): *//'; else selector='/sel(linux):/d'; fi
packages=()
while read -r package; do
  packages+=("$package")
done < <(sed "$selector" "$file" | sed -n '/^dependencies:/,$s/^ *- *\([^[:space:]#]*\).*/\1/p')

if [[ -d $prefix/conda-meta ]]; then action=install; else action=create; fi
echo "Installing $(basename "$file") into $prefix"
env -u CONDA_PREFIX "$installer" "$action" --yes --prefix "$prefix" \
  --override-channels --channel conda-forge "${packages[@]}"
cp "$file" "$installed"
