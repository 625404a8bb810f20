# Added to the environment by `make package` only.
name: oriel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build>=0.63
