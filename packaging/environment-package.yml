# What `make package` runs. The recipe brings all else.
name: oriel-packager
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build>=0.63
