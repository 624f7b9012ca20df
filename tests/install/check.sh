#!/bin/sh
# usage: check.sh CHECK BUILD VERSION
#
# Runs one of the check_ functions, in a folder outside the checkout and with a cold cache.
set -eu
build=$2
version=$3
source=$(cd "$(dirname "$0")/../.." && pwd -P)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export GANTRY_DEVICE=cpu GANTRY_CACHE_DIR="$work/cache"
# pip builds in new folders each time, which ccache is to overlook.
export TMPDIR="$work" SKBUILD_BUILD_DIR=build CCACHE_BASEDIR="$work" CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
prefix=$work/moved

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect_output TEXT COMMAND...
expect_output() {
    text=$1
    shift
    output=$("$@") || fail "$* failed: $output"
    case $output in
    *"$text"*) ;;
    *) fail "$* gave '$output', which lacks '$text'" ;;
    esac
}

# Naming the only component keeps the build's manifest of a real install as it is.
install_and_move() {
    DESTDIR=$work/stage cmake --install "$build" --component Unspecified --prefix /opt/gantry >/dev/null
    mv stage/opt/gantry "$prefix"
    libdir=$(dirname "$(find "$prefix" -name libgantry.a)")
}

check_tree() {
    install_and_move
    expect_output "[libgantry.so.${version%%.*}]" readelf --dynamic "$libdir/libgantry.so.$version"
    ! grep -rIlF -e "$source/" -e /opt/gantry "$prefix" || fail "those files name a folder of the build or the install"
    ! readelf --dynamic "$libdir"/*.so "$prefix"/bin/* | grep -F "$build" || fail "the loader searches the build"
    expect_output " T gantry_launch" nm --extern-only --defined-only "$libdir/libgantry.a"
    ! echo "$output" | grep -E '^[0-9a-f]+ [^Vu] ' | grep -v ' gantry_' || fail "the static library defines those names"

    expect_output "gantry $version" "$prefix/bin/gantry" --version
    expect_output '"failed": 0' "$prefix/bin/gantry" selftest scratch --json
    if [ -e "$build/gantry-lower" ]; then
        echo 'define ptx_kernel void @first() { ret void }' >in.ll
        expect_output first "$prefix/bin/gantry" lower in.ll -o out.ptx
    fi
}

# It formats without a warning, and has every word of the commands' help.
check_manual() {
    install_and_move
    groff -man -ww -Tascii -P-cbou -rLL=300n "$prefix/share/man/man1/gantry.1" >page 2>warnings
    ! grep . warnings || fail "groff warns"
    expect_output "Gantry $version" cat page
    for command in "$source"/cli/commands/*.c; do
        "$prefix/bin/gantry" "$(basename "$command" .c)" --help
    done | tr -d '`' | tr ' ' '\n' | grep -vx -e '' -e Options: | sort -u >words
    ! tr ' ' '\n' <page | grep -vxFf - words || fail "the page lacks those words"
}

# shellcheck disable=SC2046 # pkg-config's answers are lists of words
check_pkg_config() {
    install_and_move
    export PKG_CONFIG_LIBDIR="$libdir/pkgconfig"
    expect_output "$version" pkg-config --modversion gantry
    set -- "$source/examples/saxpy.c" -DKERNEL_DIRECTORY="\"$source/examples/kernels\""
    cc "$@" $(pkg-config --cflags --libs gantry) -Wl,-rpath,"$(pkg-config --variable=libdir gantry)" -o shared
    expect_output ": 0 wrong" ./shared
    rm "$libdir"/libgantry.so*
    cc "$@" $(pkg-config --static --cflags --libs gantry) -o static
    expect_output ": 0 wrong" ./static
}

# build_project LANGUAGE OPTION... leaves project/ built in the folder LANGUAGE. Its programs need no kernel file.
build_project() {
    language=$1
    shift
    cp -r "$source/tests/install/project" .
    cp "$source/examples/kernels/saxpy.c" project/kernel.c
    cmake -S project -B "$language" -DLANGUAGE="$language" -DCMAKE_RULE_MESSAGES=OFF "$@"
    cmake --build "$language" --parallel 2
    rm project/kernel.c
    expect_output "12 24 36" "$language/saxpy_gantry"
    expect_output "12 24 36" "$language/saxpy_static"
}

check_find_package() {
    prefix="$work/moved here"
    install_and_move
    build_project C -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="$version" -DBUNDLE="FOR;cpu"
    expect_output "12 24 36" env GANTRY_CC=/no/compiler C/saxpy_static
    build_project CXX -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="$version"

    sed 's/+=/-=/' "$source/examples/kernels/saxpy.c" >project/kernel.c
    cmake --build C
    expect_output "8 16 24" C/saxpy_gantry
    mv project/kernel.c project/body.h
    echo '#include "body.h"' >project/kernel.c
    cmake --build C
    cp "$source/examples/kernels/saxpy.c" project/body.h
    cmake --build C
    expect_output "12 24 36" C/saxpy_static
    ! cmake -S project -B C -DVERSION=$((${version%%.*} + 1)) 2>refusal || fail "a later major version was found"
    expect_output "compatible" cat refusal
}

# The repository holds the working tree as it is.
make_repository() {
    git init --quiet --initial-branch=main repository
    mkdir -p repository/.git/info
    echo "${build#"$source"}/" >repository/.git/info/exclude
    git --git-dir=repository/.git --work-tree="$source" add --all
    git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign --message=test
    git -C repository tag --no-sign release
}

# Gantry must add nothing to the project but its libraries.
check_fetch_content() {
    make_repository
    build_project CXX -DREPOSITORY="file://$work/repository"
    [ -z "$(find CXX -name gantry -type f -o -name CTestTestfile.cmake)" ] || fail "the command or the tests were built"
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' CXX/CMakeCache.txt || fail "the project's build type was changed"
    cp "$source/examples/kernels/saxpy.c" project/kernel.c
    cmake --install CXX --prefix installed
    [ "$(find installed -type f)" = installed/bin/saxpy_static ] || fail "the project installs Gantry's files"
}

# install_and_run WHAT installs the Python package in an environment of its own. Builds use $PYTHON's own
# scikit-build-core, so that they need no network.
install_and_run() {
    unset PYTHONPATH
    "$PYTHON" -m venv --without-pip venv
    "$PYTHON" -I -c 'import sys; print(*sys.path, sep="\n")' >"$(echo venv/lib/*/site-packages)/outer.pth"
    venv/bin/python -m pip install --no-index --no-build-isolation --no-cache-dir "$1"
    rm -rf repository clone
    expect_output "12 24 36 from $version in $work/venv/" \
        venv/bin/python "$source/tests/install/saxpy.py" "$source/examples/kernels/saxpy.c"
    expect_output "gantry $version" venv/bin/gantry --version
    expect_output py.typed venv/bin/python -m pip show --files gantry
    expect_output _core.pyi echo "$output"
}

# This makes an sdist, and then the wheel from that alone, as pip does when it is given one.
check_wheel() {
    make_repository
    git clone --quiet repository clone
    "$PYTHON" -m build --no-isolation --outdir dist clone
    [ -f "dist/gantry-$version.tar.gz" ] || fail "there is no sdist"
    install_and_run dist/gantry-"$version"-*.whl
}

check_pip_git() {
    make_repository
    install_and_run "git+file://$work/repository@release"
}

"check_$1"
