#!/usr/bin/env bash
# Usage: build-studio.sh EMSCRIPTEN_PREFIX
# Builds the studio into build/share/oriel/studio, in the native environment, once oriel-sample is built.
set -euo pipefail
cd "$(dirname "$0")/.."

emscripten=$1
work=build/studio
cmake=$(command -v cmake)
ninja=$(command -v ninja)
# Emscripten's own Clang and Python must be found first, and only here.
PATH=$emscripten/bin:$PATH emcmake "$cmake" -S . -B $work -G Ninja -DCMAKE_MAKE_PROGRAM="$ninja" \
  -DORIEL_HEADERS="$CONDA_PREFIX/include" --log-level=warning
PATH=$emscripten/bin:$PATH "$cmake" --build $work --target studio_modules

if [[ ! $work/sample.webp -nt build/bin/oriel-sample ]]; then
  build/bin/oriel-sample $work/sample --size 1280x720
  ffmpeg -v error -y -i $work/sample/sample_depth.png -pix_fmt gray -pred mixed $work/sample_depth.png
  ffmpeg -v error -y -i $work/sample/sample.jpg -quality 82 $work/sample.webp
fi

node web/studio/bundle.js $work build/share/oriel/studio
