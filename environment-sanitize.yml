# Added to the environment by the tests that run under sanitizers.
name: oriel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - compiler-rt=22
