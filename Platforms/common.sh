#!/usr/bin/env bash
# shellcheck disable=SC2034
# What the scripts of this folder share. Their tools and build trees stay in build/platforms.
# CMAKE_BUILD_PARALLEL_LEVEL, CTEST_PARALLEL_LEVEL and CMAKE_C_COMPILER_LAUNCHER work as usual.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$root/build/platforms
mkdir -p "$work"
export PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH LD_LIBRARY_PATH CC CFLAGS LDFLAGS

# once NAME COMMAND...: runs the command to fill $work/NAME, unless the same one has done so.
once() {
    local folder=$work/$1
    shift
    [[ -f $folder.made && $(<"$folder.made") == "$*" ]] && return
    rm -rf "$folder" "$folder.made"
    "$@" "$folder"
    echo "$*" >"$folder.made"
}

# from_conda ARGUMENTS... FOLDER
from_conda() {
    command -v micromamba >/dev/null || {
        echo "micromamba is needed, to fetch compilers from conda-forge" >&2
        return 1
    }
    micromamba create --yes --quiet --override-channels --channel conda-forge \
        --prefix "${*: -1}" "${@:1:$#-1}"
}

# The oldest Python that the wheels serve, with what builds them.
make_tools() {
    from_conda python=3.9 pip "$1"
    "$1/bin/pip" install --quiet 'scikit-build-core>=0.10' patchelf auditwheel
}

# debian_apt ARGUMENTS...: apt-get with lists of its own, which also have arm64 and the sources.
debian_apt() {
    local state=$work/apt mirror
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' |
        sort -u | sed -n 1p)
    printf '%s %s bookworm main\n' 'deb [arch=arm64]' "$mirror" deb-src "$mirror" >"$state/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o APT::Sandbox::User="$(id -un)"
        -o APT::Architectures::=arm64)
    "${apt[@]}" update
    "${apt[@]}" "$@"
}

# build_wheel NAME CMAKE_DEFINITION...: builds in $work/NAME, and sets `wheel` to the result.
build_wheel() {
    local tree=$work/$1
    shift
    once tools make_tools
    once cuda from_conda --no-deps cuda-nvrtc-dev=13.0 cuda-cudart-dev_linux-64=13.0
    set -- "$@" FIELDTENSOR_REQUIRE_CUDA=ON \
        "FIELDTENSOR_CUDA_INCLUDE_DIR=$work/cuda/targets/x86_64-linux/include"
    rm -f "$tree"/*.whl
    PATH=$work/tools/bin:$PATH pip wheel --quiet --no-deps --no-build-isolation "$root" \
        --wheel-dir "$tree" --config-settings="build-dir=$tree" "${@/#/--config-settings=cmake.define.}"
    wheel=$(echo "$tree"/*.whl)
}

# from_pypi PLATFORM PYTHON_VERSION PACKAGES... FOLDER: a folder for PYTHONPATH.
from_pypi() {
    "$work/tools/bin/pip" install --quiet --no-compile --only-binary :all: --platform "$1" \
        --python-version "$2" --target "${*: -1}" "${@:3:$#-3}"
}

# unpack WHEEL: sets `unpacked` to a folder with an awkward name that holds the package.
unpack() {
    unpacked="$(dirname "$1")/unpacked é 流"
    rm -rf "$unpacked"
    "$work/tools/bin/python" -m zipfile --extract "$1" "$unpacked"
}

# publish WHEEL: only what has passed its checks reaches build/.
publish() {
    cp "$1" "$root/build"
    echo "Checked: build/$(basename "$1")"
}
