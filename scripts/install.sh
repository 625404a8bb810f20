#!/usr/bin/env bash
# Usage: install.sh PREFIX
# Installs what is built, the studio included, with the libraries that it runs on. Those are conda packages in an
# environment of their own, and not copies of files, because they look for their plug-ins and drivers where they were installed.
set -euo pipefail

prefix=${1/#\~\//$HOME/}
root=$(cd "$(dirname "$0")/.." && pwd)
libraries=(assimp draco ffmpeg imgui libcurl libgcc libheif libhwy libstdcxx libuv libvips libvulkan-loader
  libzlib mesa-lavapipe meshoptimizer onnxruntime-cpp openexr openssl pugixml sdl3 tbb wgpu-native xorg-libxrandr zstd)

if [[ -z $prefix || -n ${DESTDIR:-} ]]; then
  echo "Give PREFIX the folder where Oriel will run, and no DESTDIR: its libraries cannot be moved." >&2
  exit 2
fi
mkdir -p "$prefix"
prefix=$(cd "$prefix" && pwd)

# The very builds that it was linked against.
pins=$root/build/runtime.yml
echo "dependencies:" >"$pins"
for record in "$CONDA_PREFIX"/conda-meta/*.json; do
  [[ $(basename "$record" .json) =~ ^(.+)-([^-]+)-([^-]+)$ ]]
  if [[ " ${libraries[*]} " == *" ${BASH_REMATCH[1]} "* ]]; then
    echo "  - ${BASH_REMATCH[1]}==${BASH_REMATCH[2]}=${BASH_REMATCH[3]}" >>"$pins"
  fi
done
bash "$root/scripts/install-environment.sh" "$prefix/lib/oriel/env" "$pins"

# Its scripts are named by their content, so an earlier version's would stay for ever.
rm -rf "$prefix/share/oriel/studio"
cmake --install "$root/build" --prefix "$prefix" --strip
echo "Installed $("$prefix/bin/oriel" --version) as $prefix/bin/oriel"
