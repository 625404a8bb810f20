#!/usr/bin/env bash
# Usage: find-test-tool.sh browser|display
# Gets the two things that the tests need and conda-forge lacks. For `browser`, prints the path of a Chromium.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

# Only as root, as in a container or in CI: this never asks for a password.
install_from_apt() {
  [[ $(id -u) == 0 ]] && command -v apt-get >/dev/null || return 1
  apt-get update >&2 || return 1
  # Ubuntu has no Chromium of its own, only a name that leads to a snap.
  [[ $(apt-cache show "$1" 2>/dev/null) == *Version:* ]] || return 1
  echo "Installing the system's package $1, for the tests" >&2
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$1" >&2
}

installed_browser() {
  local name
  for name in chromium chromium-browser google-chrome "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if command -v "$name"; then return; fi
  done
  return 1
}

playwrights_browser() {
  export PLAYWRIGHT_BROWSERS_PATH=$root/.tools/browsers
  cd "$root/web" &&
    node node_modules/playwright-core/cli.js install --no-shell chromium >&2 &&
    node --print 'require("playwright-core").chromium.executablePath()'
}

case $1 in
  browser)
    chosen=${ORIEL_BROWSER:-${ORIEL_CHROMIUM:-}}
    if [[ -n $chosen ]]; then
      echo "$chosen"
    elif ! { installed_browser || { install_from_apt chromium && installed_browser; } || playwrights_browser; }; then
      echo "No Chromium could be fetched for the web tests. Install one, or name yours in ORIEL_CHROMIUM." >&2
      exit 1
    fi
    ;;
  display)
    command -v Xvfb >/dev/null || install_from_apt xvfb ||
      echo "Without Xvfb, the live window's tests cannot run." >&2
    ;;
esac
