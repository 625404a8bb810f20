# The compiler of the studio's WebAssembly. It brings a Clang of its own, so it is kept apart from environment.yml.
name: oriel-studio
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
