# Everything that builds, runs and tests Oriel. The linters are in environment-lint.yml.
# sel(linux) marks what only Linux needs: a Mac draws with Metal, and has no X server.
name: oriel
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler=2.0
  - cmake>=3.28
  - ninja
  - pkg-config
  # Renderer
  - libhwy=1.4
  - tbb-devel=2023
  - glm=1.0
  - wgpu-native=27.0.4.0
  - webgpu-headers
  - sel(linux): libvulkan-loader
  - sel(linux): mesa-lavapipe
  # Pictures and video
  - libvips=8.18
  - glib
  - pango
  - expat
  - libheif
  - libjxl
  - lcms2
  - openexr=3
  - pugixml
  - ffmpeg=8.1
  # 3D models
  - assimp=6.0
  - draco=1.5
  - meshoptimizer=1.0
  # Gaussians
  - zlib
  - zstd
  # Depth models
  - onnxruntime-cpp=1.24.2=*cpu*
  - libcurl
  - openssl
  # Tracking
  - libuv
  - tomlplusplus=3
  - nodejs
  - python-flatbuffers
  # Live window
  - sdl3=3.4
  - imgui=1.92
  - sel(linux): xorg-libxrandr
  - sel(linux): xorg-xorgproto
  # Command line
  - cli11=2
  - cpp-httplib
  - nlohmann_json=3
  - zlib
  # Python package
  - nanobind=2
  - scikit-build-core>=0.11
  - pip
  - dask-core
  - distributed
  # Tests and benchmark
  - gtest=1.17
  - benchmark=1.9
  - python=3.13
  - pytest=9
  - pytest-xdist
  - numpy=2
  - pillow
  - scikit-image  # For its photograph of a real face.
  - sel(linux): xdotool
  - onnx
