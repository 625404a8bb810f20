# The usual jobs, each with all of its set-up. docs/building.md describes them.

ORIEL_ENV ?= .tools/env
PREFIX ?= $(HOME)/.local
PHOTO = build/sample/sample.jpg

# Not $(abspath), which splits a path at its spaces.
prefix := $(if $(filter /%,$(firstword $(ORIEL_ENV))),,$(CURDIR)/)$(ORIEL_ENV)

SHELL := bash
export CONDA_PREFIX := $(prefix)
export PATH := $(prefix)/bin:$(PATH)
export PKG_CONFIG_PATH := $(prefix)/lib/pkgconfig
export PYTHONNOUSERSITE := 1
unexport PYTHONHOME PYTHONPATH

.NOTPARALLEL:
.PHONY: demo build install package test test-all test-release test-web test-sanitize test-threads bench pictures lint \
  format configure environment sanitize-environment lint-environment web-packages display

demo: configure
	cmake --build build --target oriel oriel-sample
	build/bin/oriel-sample build/sample
	build/bin/oriel render build/sample/sample.jpg --depth build/sample/sample_depth.png -o build/demo.mp4
	@echo "Play build/demo.mp4. The program is build/bin/oriel."

build: configure
	cmake --build build

install: configure
	cmake --build build --target oriel oriel_libraries
	bash scripts/install.sh "$(PREFIX)"

# The build gets the caller's variables, which may hold a proxy or a mirror for npm.
package:
	@bash scripts/install-environment.sh "$$PWD/.tools/packager" packaging/environment-package.yml
	env -u CONDA_PREFIX .tools/packager/bin/rattler-build build --recipe packaging --output-dir build/package \
	  --channel conda-forge --env-isolation none

test: test-release test-web

test-all: test test-sanitize

test-release: build display
	ctest --preset release --parallel
	ORIEL="$$PWD/build/bin/oriel" pytest -n auto tests

test-web: build web-packages
	browser=$$(bash scripts/find-test-tool.sh browser) && ORIEL_CHROMIUM="$$browser" npm --prefix web test

test-sanitize: sanitize-environment display
	cmake --preset sanitize --log-level=warning
	cmake --build build-sanitize
	ctest --preset sanitize --parallel
	ORIEL="$$PWD/build-sanitize/bin/oriel" pytest -n auto tests/cli -m "not no_sanitizer"

test-threads: sanitize-environment
	cmake --preset threads --log-level=warning
	cmake --build --preset threads
	ctest --preset threads

bench: configure
	cmake --build build --target oriel oriel-bench oriel-sample
	$(if $(filter file,$(origin PHOTO)),build/bin/oriel-sample build/sample)
	build/bin/oriel depth "$(PHOTO)" $(if $(DEPTH),--depth "$(DEPTH)") -o build/bench/depth.png
	ffmpeg -v error -y -i "$(PHOTO)" -pix_fmt rgb24 build/bench/photo.ppm
	ffmpeg -v error -y -i build/bench/depth.png build/bench/depth.pgm
	build/bin/oriel-bench build/bench/photo.ppm build/bench/depth.pgm $(ARGS)

pictures: configure
	cmake --build build --target oriel oriel-sample
	PYTHONPATH=tests/cli python scripts/pictures.py build/bin build/pictures

# After the build, because some sources include files that it generates.
lint: lint-environment build web-packages
	bash scripts/lint.sh

format: lint-environment
	bash scripts/lint.sh --format

configure: environment
	cmake --preset release --log-level=warning

environment:
	@bash scripts/install-environment.sh "$$CONDA_PREFIX" environment.yml

sanitize-environment: environment
	@bash scripts/install-environment.sh "$$CONDA_PREFIX" environment-sanitize.yml

lint-environment: environment
	@bash scripts/install-environment.sh "$$CONDA_PREFIX" environment-lint.yml

web-packages: environment
	cd web && npm install --ignore-scripts --no-audit --no-fund --loglevel=error

display:
	@bash scripts/find-test-tool.sh display
