# `make package` builds this. Its pins are those of environment.yml.
schema_version: 1

package:
  name: oriel
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  script:
    - unset PKG_CONFIG_PATH
    - >-
      cmake $CMAKE_ARGS -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_PREFIX_PATH="$PREFIX" -DPython_EXECUTABLE="$PYTHON" -DORIEL_PYTHON=ON -DORIEL_TESTS=OFF
    - cmake --build build --target oriel oriel_libraries oriel_python
    - cmake --install build --strip
    # The studio is the same on every system, and `make package` has built it.
    - cp -R "$ORIEL_STUDIO" "$PREFIX/share/oriel/studio"
    - cmake --install build --strip --component python --prefix "$SP_DIR"

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.28
    - ninja
    - pkg-config
    - nodejs
  host:
    - libhwy 1.4.*
    - tbb-devel 2023.*
    - glm 1.0.*
    - wgpu-native 27.0.4.0.*
    - webgpu-headers
    - libvips 8.18.*
    - pango
    - glib
    - expat
    - libheif
    - libjxl
    - lcms2
    - openexr 3.*
    - pugixml
    - ffmpeg 8.1.*
    - assimp 6.0.*
    - draco 1.5.*
    - meshoptimizer 1.0.*
    - zlib
    - zstd
    - onnxruntime-cpp 1.24.2.* *cpu*
    - libcurl
    - openssl
    - libuv
    - tomlplusplus 3.*
    - sdl3 3.4.*
    - imgui 1.92.*
    - if: linux
      then: [xorg-libxrandr, xorg-xorgproto]
    - cli11 2.*
    - nlohmann_json 3.*
    - cpp-httplib
    - zlib
    - python 3.13.*
    - nanobind 2.*
    # These two convert the face models.
    - onnx
    - python-flatbuffers
  run:
    # Not every library's package says which of its versions will do.
    - ${{ pin_compatible('wgpu-native', upper_bound='x.x.x') }}
    - ${{ pin_compatible('meshoptimizer', upper_bound='x.x') }}
    - ${{ pin_compatible('draco', upper_bound='x.x.x') }}
    - ${{ pin_compatible('imgui', upper_bound='x.x.x') }}
    - onnxruntime-cpp 1.24.2.* *cpu*
    - if: linux
      then: [libvulkan-loader, mesa-lavapipe]
    - python
    - numpy >=1.26
    - distributed

tests:
  - script:
      - oriel render builtin:box --size 64x48 --duration 0.2 -o box.mp4
      - python -c "import oriel; oriel.EyeTracker()"
      - test -f "$PREFIX/share/oriel/studio/engine.wasm"
      - python -m oriel.batch --help

about:
  summary: A parallax engine
  # The source is under the MIT licence, and docs/building.md says why the binaries are not.
  license: MIT AND GPL-3.0-or-later
  license_file: LICENSE
