#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS]
# Fuzzes the parsers of XMP, MPF, PFM and npy under ASan and UBSan. Run it in the lint environment, which has
# clang, after a build. The seeds are the files that the tests make. Findings are left in build-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build-fuzz/corpus

read -ra libraries < <(pkg-config --cflags --libs glib-2.0 pugixml)
clang++-22 -std=c++23 -O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -Isrc -Itests tests/io/parse_fuzzer.cpp src/io/input_file.cpp src/io/image/{jpeg_layout,xmp}.cpp \
  src/io/depth/{holes,inverse_depth,jpeg_depth,raw_array,strays,terraces}.cpp src/core/statistics.cpp \
  "${libraries[@]}" -Wl,-rpath,"$CONDA_PREFIX/lib" -o build-fuzz/parse_fuzzer

pytest -q --basetemp build-fuzz/seeds tests/cli/test_{depth_files,embedded_depth}.py -k "encoding or portrait or linear"
# Short inputs run many times faster and cover the arrays; the phones' JPEGs need long ones.
for length in 256 8000; do
  build-fuzz/parse_fuzzer -max_total_time=$((${1:-600} / 2)) -max_len=$length -timeout=5 -artifact_prefix=build-fuzz/ \
    build-fuzz/corpus build-fuzz/seeds
done
