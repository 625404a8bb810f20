# Everything that builds, runs and tests Oriel. The linters are in environment-lint.yml.
name: oriel
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler
  - cmake>=3.28
  - ninja
  - pkg-config
  - ccache
  # Renderer
  - libhwy=1.4
  - tbb-devel
  - glm
  - wgpu-native=27.0.4.0
  - webgpu-headers
  - libvulkan-loader
  - mesa-lavapipe
  # Pictures and video
  - libvips=8.18
  - glib
  - expat
  - libheif
  - openexr
  - pugixml
  - ffmpeg=8.1
  # Depth models
  - onnxruntime-cpp=1.24.2=*cpu*
  - libcurl
  - openssl
  # Command line
  - cli11
  - nlohmann_json
  - indicators
  # Tests and benchmark
  - gtest
  - rapidcheck
  - benchmark
  - python=3.13
  - pytest
  - numpy
  - pillow
  - onnx
