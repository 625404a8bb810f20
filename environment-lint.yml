# Added to the environment by `make lint` only.
name: oriel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - clang-tools=22
  - ruff
  - mypy
  - shellcheck
