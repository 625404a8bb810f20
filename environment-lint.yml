# Added to the environment by `make lint` and `make format` only.
name: oriel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22
  - clang-tools=22
  - ruff=0.16
  - mypy=1.20
  - shellcheck=0.11
