# shellcheck shell=bash
# Builds the packages into build/packages, and installs them for a user. For ./dev.

: "${root:?the checkout}"
# shellcheck source=packaging/bundling/wheels.sh
source "$root/packaging/bundling/wheels.sh"
channel=$root/build/packages

get_version() {
    sed -nE 's/^project\(Rundiff VERSION ([0-9.]+).*/\1/p' "$root/CMakeLists.txt"
}

enter_packaging_environment() {
    prefix=$root/.envs/package
    run_locked create_environment "$prefix" "1.5 GB" "$(<"$root/packaging/environment.yml")"
    activate
}

# build_conda VARIANTS...: makes build/packages a channel with these variants.
build_conda() (
    # The same for every checkout, since ccache cannot see through the padded paths of a conda build.
    local work=${XDG_CACHE_HOME:-$HOME/.cache}/rundiff/package launcher=env variants name
    mkdir -p "${work%/*}" "$channel"
    exec 9>"$work.lock" && flock 9
    rm -rf "$work"

    # The build sees none of these variables, and has a home directory of its own.
    CCACHE_DIR=$(ccache --get-config cache_dir)
    export CCACHE_DIR CCACHE_BASEDIR=$work
    for name in "${!CCACHE_@}"; do launcher+=";$name=${!name}"; done
    variants=$(IFS=, && echo "$*" | sed 's/cpu/none/; s/cuda/12.9/')
    RUNDIFF_VERSION=$(get_version) RUNDIFF_CCACHE="$launcher;$prefix/bin/ccache" CONDA_OVERRIDE_CUDA=12.9 \
        rattler-build build --recipe "$root/packaging/conda" --channel conda-forge --variant "cuda=$variants" \
        --output-dir "$work" --no-build-id --no-include-recipe --log-style simple >&2

    rm -rf "$channel"/{linux-64,noarch}
    mv "$work"/{linux-64,noarch} "$channel"
    rm -rf "$work"
    # The packages are created owner-only, but a channel must be readable by others.
    chmod +r "$channel"/linux-64/*.conda
    ls "$channel"/linux-64/*.conda
)

build_probe_wheel() (
    local work=$root/build/wheel
    rm -rf "$work" "$channel"/*.whl
    export CC=x86_64-conda-linux-gnu-gcc CXX=x86_64-conda-linux-gnu-g++
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
    python -m build --wheel --no-isolation --outdir "$work" "$root/packaging/wheel" \
        -Cbuild-dir="$work/cmake" -Ccmake.define.RUNDIFF_REQUIRE_CUDA=ON >&2
    # conda's compiler writes its own directory into every library.
    python -m zipfile --extract "$work"/*.whl "$work/files"
    find "$work/files" -name '*.so' -exec patchelf --remove-rpath {} +
    python -m zipfile --create "$work"/*.whl "$work"/files/*
    # auditwheel rejects libraries that need more than this glibc has, and otherwise gives the wheel the tag.
    auditwheel repair --plat manylinux_2_17_x86_64 --only-plat --wheel-dir "$channel" "$work"/*.whl >&2
)

build_wheels() {
    build_probe_wheel
    assemble_wheels "$root/build" "$root/build/wheel/files/rundiff_record" "$(get_version)" "$channel"
    ls "$channel"/*.whl
}

# package [--check] [cpu] [cuda] [wheel]
package() {
    local word variants=() checks=() wheel='' check=''
    for word in "$@"; do
        case $word in
        cpu | cuda) variants+=("$word") ;;
        wheel) wheel=1 ;;
        --check) check=1 ;;
        *) echo "./dev package takes cpu, cuda, wheel and --check, not \"$word\"." >&2 && return 2 ;;
        esac
    done
    [[ ${variants[*]}$wheel$check ]] || variants=(cpu cuda) wheel=1
    if [[ $wheel ]]; then "$root/dev" build rundiff rundiff-gui manual_page; fi
    enter_packaging_environment
    if [[ ${variants[*]} ]]; then build_conda "${variants[@]}"; fi
    if [[ $wheel ]]; then build_wheels; fi
    if [[ $check ]]; then
        run_locked create_old_pytorch
        if [[ ${variants[*]} == *cpu* ]]; then checks+=(viewer package clone); fi
        if [[ $wheel ]]; then checks+=(wheels probe_wheel); fi
        "$root/tests/packaging/check.sh" "${checks[@]}"
    fi
}

# install_conda DIRECTORY SPEC: an environment with one of the built packages, instead of any that is in the directory.
install_conda() {
    "$(find_conda)" create --yes --prefix "$1" --override-channels -c "$channel" -c conda-forge "$2" >&2
}

# install_for_user [DIRECTORY]: an environment that needs no activating, so that it works alongside any other.
install_for_user() {
    local home environment file
    home=$(realpath -m "${1:-$HOME/.local}")
    environment=$home/opt/rundiff
    choose_environment
    enter_packaging_environment
    build_conda "${variant:?}" >/dev/null
    install_conda "$environment" "rundiff=*=$variant*"
    for file in "$environment"/{bin/rundiff{,-gui},share/{applications,metainfo,icons/*/*/apps,man/man1}/*rundiff.*} \
        "$environment"/share/{bash-completion,zsh,fish}/*/*rundiff* "$environment/share/doc/rundiff"; do
        file=${file#"$environment/"}
        mkdir -p "$home/${file%/*}"
        ln -sfT "$environment/$file" "$home/$file"
    done
    echo "Installed $home/bin/rundiff. It does not need this checkout." >&2
    [[ :$PATH: == *:"$home/bin":* ]] || echo "Add $home/bin to PATH." >&2
}
