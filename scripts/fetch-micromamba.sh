#!/usr/bin/env bash
# Usage: fetch-micromamba.sh DESTINATION
# Fetches micromamba from its makers' releases, or from the mirror of one release in MICROMAMBA_RELEASE_URL.
# DESTINATION appears only once the download matches the release's checksum.
set -euo pipefail

destination=$1
release=${MICROMAMBA_RELEASE_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0}

fail() {
  echo "Cannot fetch micromamba: $1. Try again, or put micromamba, mamba or conda on PATH." >&2
  exit 1
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-time 60 --output "$2" "$1"
  elif command -v wget >/dev/null; then
    wget --quiet --tries=1 --timeout=60 --output-document="$2" "$1"
  else
    fail "neither curl nor wget is installed"
  fi || fail "the download of $1 failed"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

case $(uname -sm) in
  "Linux x86_64") platform=linux-64 ;;
  "Linux aarch64") platform=linux-aarch64 ;;
  "Darwin x86_64") platform=osx-64 ;;
  "Darwin arm64") platform=osx-arm64 ;;
  *) fail "no build is known for $(uname -sm)" ;;
esac
url=$release/micromamba-$platform

mkdir -p "$(dirname "$destination")"
scratch=$(mktemp -d "$destination.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

echo "Fetching $url"
download "$url.sha256" "$scratch/checksum"
download "$url" "$scratch/micromamba"
expected=$(<"$scratch/checksum")
actual=$(sha256 <"$scratch/micromamba")
[[ ${actual:0:64} == "${expected:0:64}" ]] || fail "$url does not match its checksum"
chmod +x "$scratch/micromamba"
mv "$scratch/micromamba" "$destination"
