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
.PHONY: demo build studio install package test test-all test-release test-web test-studio test-sanitize test-threads \
  build-sanitize bench bench-studio soak pictures lint format configure environment sanitize-environment \
  lint-environment studio-environment web-packages studio-packages test-packages display browser

demo: configure
	cmake --build build --target oriel oriel-sample
	build/bin/oriel-sample build/sample
	build/bin/oriel render build/sample/sample.jpg --depth build/sample/sample_depth.png -o build/demo.mp4
	@echo "Play build/demo.mp4. The program is build/bin/oriel."

build: configure
	cmake --build build

studio: configure studio-environment studio-packages
	cmake --build build --target oriel oriel-sample
	bash scripts/build-studio.sh "$$(dirname "$$CONDA_PREFIX")/emscripten"
	@echo "Run build/bin/oriel studio, or put build/share/oriel/studio on any static host."

install: studio
	cmake --build build --target oriel oriel_libraries
	bash scripts/install.sh "$(PREFIX)"

# The build gets the caller's variables, which may hold a proxy or a mirror for npm.
package: studio
	@bash scripts/install-environment.sh "$$PWD/.tools/packager" packaging/environment-package.yml
	env -u CONDA_PREFIX ORIEL_STUDIO="$$PWD/build/share/oriel/studio" .tools/packager/bin/rattler-build build \
	  --recipe packaging --output-dir build/package --channel conda-forge --env-isolation none

test: test-release test-web test-studio

test-all: test test-sanitize

test-release: build display test-packages
	ctest --preset release --parallel
	ORIEL="$$PWD/build/bin/oriel" pytest -n auto tests

test-web: build web-packages
	browser=$$(bash scripts/find-test-tool.sh browser) && ORIEL_CHROMIUM="$$browser" npm --prefix web test

test-studio: studio web-packages
	browser=$$(bash scripts/find-test-tool.sh browser) && ORIEL_CHROMIUM="$$browser" npm --prefix web/studio test

build-sanitize: sanitize-environment
	cmake --preset sanitize --log-level=warning
	cmake --build build-sanitize

test-sanitize: build-sanitize display test-packages
	ctest --preset sanitize --parallel
	ORIEL="$$PWD/build-sanitize/bin/oriel" pytest -n auto tests/cli -m "not no_sanitizer" $(if $(EVERY_CASE),,--one-case)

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

soak: configure display
	cmake --build build --target oriel
	PYTHONPATH=tests/cli python scripts/soak.py build/bin/oriel $(ARGS)

bench-studio: studio web-packages
	[[ -f build/sample/sample.jpg ]] || build/bin/oriel-sample build/sample
	browser=$$(bash scripts/find-test-tool.sh browser) && ORIEL_CHROMIUM="$$browser" \
	  node web/studio/scripts/bench.js "$(PHOTO)" "$(or $(DEPTH),build/sample/sample_depth.png)"

pictures: studio web-packages
	PYTHONPATH=tests/cli python scripts/pictures.py build/bin build/pictures
	browser=$$(bash scripts/find-test-tool.sh browser) && ORIEL_CHROMIUM="$$browser" node web/studio/scripts/picture.js

# After the build, because some sources include files that it generates.
lint: lint-environment build web-packages studio-packages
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

# Emscripten has a Clang of its own, so it is kept apart, in the folder beside the environment.
studio-environment:
	@bash scripts/install-environment.sh "$$(dirname "$$CONDA_PREFIX")/emscripten" environment-studio.yml

web-packages: environment
	cd web && npm install --ignore-scripts --no-audit --no-fund --loglevel=error

# What the tests need and conda-forge lacks.
test-packages: environment
	python -m pip install --quiet --no-deps --root-user-action ignore python-osc==1.10.2

studio-packages: environment
	cd web/studio && npm install --ignore-scripts --no-audit --no-fund --loglevel=error

display:
	@bash scripts/find-test-tool.sh display

browser: web-packages
	@bash scripts/find-test-tool.sh browser
