# shellcheck shell=bash
# The conda environments in .envs, for ./dev. Entering one sets $prefix, and $variant to cpu or cuda.

: "${root:?the checkout}"

find_conda() {
    local tool
    for tool in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
        if [[ -n $tool ]] && command -v "$tool"; then
            return
        fi
    done
    cat >&2 <<'TEXT'
Rundiff's libraries come from conda-forge, and none of micromamba, mamba or conda is on PATH.
Install one and run this again. The smallest is micromamba:
  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
TEXT
    return 2
}

# The CUDA 12 libraries run with drivers from version 525 on.
has_driver() {
    local version
    version=$(grep -soE -m1 '[0-9]+\.[0-9]+' /proc/driver/nvidia/version ||
        nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || return
    [[ $version =~ ^[0-9]+ ]] && ((BASH_REMATCH[0] >= 525))
}

choose_environment() {
    case ${RUNDIFF_CUDA:-} in
    1) variant=cuda ;;
    0) variant=cpu ;;
    "") if has_driver; then variant=cuda; else variant=cpu; fi ;;
    *) echo "RUNDIFF_CUDA is 1 or 0, not \"$RUNDIFF_CUDA\"." >&2 && return 2 ;;
    esac
    prefix=$root/.envs/$variant
}

list_packages() {
    if [[ $variant == cuda ]]; then
        grep -vFf <(grep -o '^  - [^=]*=' "$root/environment-cuda.yml") "$root/environment.yml"
        grep '^  - ' "$root/environment-cuda.yml"
    else
        cat "$root/environment.yml"
    fi
}

# create_environment PREFIX SIZE LIST: unless it was already created from the same environment.yml content.
create_environment() {
    local tool
    if ! cmp -s <(echo "$3") "$1/environment.yml"; then
        tool=$(find_conda)
        echo "Creating the environment in $1 (about $2)..." >&2
        rm -rf "$1"
        echo "$3" >"$1.yml"
        # The solver would refuse the CUDA packages on a machine without a driver.
        CONDA_OVERRIDE_CUDA=12.9 "$tool" env create --yes --prefix "$1" --file "$1.yml" >&2
        # Last, so an interrupted installation starts over.
        mv "$1.yml" "$1/environment.yml"
    fi
}

# run_locked COMMAND...: a second ./dev waits for the first one's installation.
run_locked() {
    mkdir -p "$root/.envs"
    {
        flock 9
        "$@"
    } 9>"$root/.envs/lock"
}

create_old_pytorch() {
    create_environment "$root/.envs/old" "1.5 GB" "$(<"$root/tests/environment-old.yml")"
}

# For the tests and examples that compare releases: PyTorch 1.10, and an environment on top of it for each Lightning.
create_old_environment() {
    local old=$root/.envs/old release packages
    create_old_pytorch
    # Each line has a release and its additional requirements.
    while read -ra packages; do
        release=$old/lightning-${packages[0]}
        if ! compgen -G "$release/lib/*/site-packages/pytorch_lightning-*-info" >/dev/null; then
            "$old/bin/python" -m venv --system-site-packages --without-pip "$release"
            # Later pip versions reject these releases' metadata.
            "$release/bin/python" -m pip install --quiet --ignore-installed "pip==24.0" >&2
            "$release/bin/python" -m pip install --quiet --no-deps "${packages[@]:1}" "pytorch-lightning==${packages[0]}" >&2
        fi
    done <"$root/tests/lightning-releases.txt"
}

create_python_environment() {
    create_environment "$root/.envs/python" "400 MB" "$(<"$root/tests/environment-python.yml")"
}

activate() {
    export PATH=$prefix/bin:$PATH RUNDIFF_PREFIX=$prefix
    # Flags of another activated environment would mix its libraries into the build.
    unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH PYTHONPATH PYTHONHOME
    export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_COMPILERCHECK=content
    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}

enter_environment() {
    choose_environment
    run_locked create_environment "$prefix" "4 GB, or 13 GB with CUDA" "$(list_packages)"
    activate
}
