#!/usr/bin/env bash
# Usage: check-installs.sh PHOTO DEPTH [ROUTE...]
# Installs the last commit as users do, outside the checkout, and renders the photo with each result.
# The routes are make, conda, pip and fetchcontent; the default is all. Each compiles Oriel.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'echo "The clips and installations are in $work"' EXIT
photo=$work/photo.${1##*.} depth=$work/depth.${2##*.}
cp "$1" "$photo"
cp "$2" "$depth"
shift 2
if (($# == 0)); then set -- make conda pip fetchcontent; fi

cd "$root"
make environment
ORIEL_ENV=$(cd "${ORIEL_ENV:-.tools/env}" && pwd)
export ORIEL_ENV
commit=$(git rev-parse HEAD)
cd "$work"

in_environment() {
  CONDA_PREFIX=$ORIEL_ENV PATH=$ORIEL_ENV/bin:$PATH "$@"
}

# As on a machine that has never built Oriel.
alone() {
  env -i HOME="$work" PATH=/usr/bin:/bin "$@"
}

clone() {
  git clone --quiet "$root" checkout
  git -C checkout checkout --quiet "$commit"
}

check_clip() {
  local frames
  frames=$(in_environment ffmpeg -v error -i "$1" -f framemd5 - | grep -v '^#' | awk '{print $NF}' | sort -u | wc -l)
  echo "$1 has $frames different frames"
  ((frames > 5))
}

check_studio() {
  local address server status=0
  # Not through `alone`, or the process that is ended below would be its shell.
  exec 3< <(exec env -i HOME="$work" "$1/bin/oriel" studio --no-open --port 0 2>&1)
  server=$!
  read -r _ address _ <&3
  no_proxy='*' in_environment python -c 'import sys, urllib.request
assert urllib.request.urlopen(sys.argv[1]).read(4) == b"\0asm"' "${address}engine-threads.wasm" || status=1
  kill "$server"
  return "$status"
}

check_program() {
  local prefix=$1
  alone "$prefix/bin/oriel" render "$photo" --depth "$depth" --size 640x360 --duration 1 -o "$2"
  check_clip "$2"
  alone "$prefix/bin/oriel" doctor | grep -F "face models in $prefix/share/oriel"
  alone "$prefix/bin/oriel" render builtin:box --size 64x48 --duration 0.2 -o "box-$2"
  alone "$prefix/bin/oriel" export "$photo" --depth "$depth" --tracking -o "$2.html"
  check_studio "$prefix"
  ls "$prefix"/share/{man/man1/oriel.1,bash-completion/completions/oriel}
  if [[ $(uname) == Linux ]] && alone ldd "$prefix/bin/oriel" | grep -F "$ORIEL_ENV/"; then return 1; fi
}

check_python() {
  alone "$1" -c 'import oriel, sys
oriel.EyeTracker()
photo = oriel.load(sys.argv[1], sys.argv[2])
oriel.prepare(photo, size=(640, 360), duration_s=1).encode(sys.argv[3])' "$photo" "$depth" "$2"
  check_clip "$2"
}

route_make() {
  clone
  make -C checkout install PREFIX="$work/from-make"
  rm -rf checkout
  check_program "$work/from-make" make.mp4
}

route_conda() {
  clone
  make -C checkout package
  mv checkout/build/package channel
  rm -rf checkout
  "$(command -v micromamba || command -v mamba || command -v conda || echo "$root/.tools/micromamba")" create \
    --yes --quiet --prefix "$work/from-conda" --override-channels --channel "file://$work/channel" \
    --channel conda-forge "file://$work/channel::oriel"
  check_program "$work/from-conda" conda.mp4
  check_python "$work/from-conda/bin/python" conda-python.mp4
}

route_pip() {
  in_environment python -m venv --system-site-packages from-pip
  in_environment from-pip/bin/python -m pip install "git+file://$root@$commit"
  check_python from-pip/bin/python pip.mp4
}

route_fetchcontent() {
  mkdir from-fetchcontent
  cat >from-fetchcontent/CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.28)
project(user LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(oriel GIT_REPOSITORY "file://$root" GIT_TAG $commit EXCLUDE_FROM_ALL)
FetchContent_MakeAvailable(oriel)
add_executable(photo_to_clip \${oriel_SOURCE_DIR}/examples/photo_to_clip.cpp)
target_link_libraries(photo_to_clip PRIVATE oriel::oriel)
CMAKE
  in_environment cmake -S from-fetchcontent -B from-fetchcontent/build -G Ninja -DCMAKE_PREFIX_PATH="$ORIEL_ENV"
  in_environment cmake --build from-fetchcontent/build
  cp "$depth" "$work/photo_depth.${depth##*.}"
  alone from-fetchcontent/build/photo_to_clip "$photo" fetchcontent.mp4
  check_clip fetchcontent.mp4
}

for route in "$@"; do
  "route_$route"
  echo "Passed: $route"
done
