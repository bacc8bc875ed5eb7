# shellcheck shell=bash
# Assembles the wheels rundiff and rundiff-gui from a build's install tree. For ./dev package.
#
# A wheel's data directory is unpacked into the environment's prefix, so `rundiff` is the native program, and finds its
# files as in any other installation. auditwheel cannot bundle these programs: it never copies libstdc++, and they need a
# newer one than manylinux allows.

: "${root:?the checkout}"

# That of the sysroot in environment.yml.
glibc_version=2.34
wheel_tag=py3-none-manylinux_${glibc_version/./_}_x86_64
# Mirrors the conda prefix, so that the libraries' relative run paths stay valid, and Qt finds its plugins and translations.
runtime_directory=lib/rundiff/runtime
qt_plugins=(
    platforms/libq{offscreen,wayland,xcb}.so
    platforminputcontexts/lib{compose,ibus}platforminputcontextplugin.so
    wayland-shell-integration/libxdg-shell.so
    wayland-decoration-client/libbradient.so
    iconengines/libqsvgicon.so
    imageformats/libqsvg.so
)
qt_translations=share/qt6/translations

# list_libraries PREFIX BINARIES...: the paths, relative to PREFIX, of all libraries that they load besides glibc's.
list_libraries() {
    local dependencies name path
    dependencies=$(env -u LD_LIBRARY_PATH ldd "${@:2}")
    sed -nE 's/^\t(\S+) => (.*) \(0x.*/\1 \2/p; s/^\t(\S+) => not found/\1/p' <<<"$dependencies" | while read -r name path; do
        if [[ $path && $(realpath "${path%/*}") == "$1/lib" ]]; then
            echo "lib/$name"
        elif [[ ! $name =~ ^lib(c|dl|m|pthread|resolv|rt|util)\.so ]]; then
            echo "The library $name is neither in $1/lib nor part of glibc: ${path:-not found}." >&2 && exit 1
        fi
    done | sort -u
}

# bundle_files PREFIX DATA_DIRECTORY PATHS...: copies these files of PREFIX.
bundle_files() {
    local path destination=$2/$runtime_directory
    for path in "${@:3}"; do install -D --mode=755 "$1/$path" "$destination/$path"; done
    (cd "$destination" && x86_64-conda-linux-gnu-strip --strip-unneeded "${@:3}" &&
        python "$root/packaging/bundling/relocate.py" "$1" "${@:3}")
}

# require_portable_binaries DIRECTORY: verifies the wheel's tag, and that no run path leaves the installation.
require_portable_binaries() {
    local file headers version
    while IFS= read -rd '' file; do
        headers=$(x86_64-conda-linux-gnu-objdump --private-headers "$file")
        version=$({ echo "$glibc_version" && sed -nE 's/.* GLIBC_([0-9.]+)$/\1/p' <<<"$headers"; } | sort -V | tail -n 1)
        if [[ $version != "$glibc_version" ]]; then
            echo "$file requires glibc $version, but the wheel's tag promises $glibc_version." >&2 && return 1
        fi
        if grep -E '^ *(RPATH|RUNPATH) +([^ $]|.*:([^$]|$))' <<<"$headers" >&2; then
            echo "$file has a run path that is not relative to \$ORIGIN." >&2 && return 1
        fi
    done < <(LC_ALL=C grep -rlZ $'^\x7fELF' "$1")
}

# pack_wheel DIRECTORY NAME VERSION PREFIX OUTPUT_DIRECTORY: DIRECTORY/data has the files for the environment's prefix.
pack_wheel() {
    local information=$1/$2-$3.dist-info
    require_portable_binaries "$1/data"
    install -D --mode=644 "$root/LICENSE" "$information/licenses/LICENSE"
    python "$root/packaging/bundling/copy_licenses.py" "$4" "$1/data/$runtime_directory" "$information/licenses"
    sed "s/@VERSION@/$3/" "$root/packaging/bundling/$2.metadata" >"$information/METADATA"
    printf 'Wheel-Version: 1.0\nGenerator: rundiff\nRoot-Is-Purelib: false\nTag: %s\n' "$wheel_tag" >"$information/WHEEL"
    mkdir "$1/$2-$3.data"
    mv "$1/data/bin" "$1/$2-$3.data/scripts"
    mv "$1/data" "$1/$2-$3.data"
    python -c 'import pathlib, sys, auditwheel.wheeltools as tools; tools.rewrite_record(pathlib.Path(sys.argv[1]))' "$1"
    python -m zipfile --create "$5/$2-$3-$wheel_tag.whl" "$1"/*
}

# assemble_wheels BUILD_DIRECTORY PROBE_PACKAGE VERSION OUTPUT_DIRECTORY: PROBE_PACKAGE is rundiff_record, as unpacked from
# the probe's wheel. It has the CUDA library, which the build may lack.
assemble_wheels() (
    local library_prefix work cli gui catalog cli_libraries gui_libraries plugins=("${qt_plugins[@]/#/lib/qt6/plugins/}")
    library_prefix=$(realpath "$(sed -nE 's/^CMAKE_PREFIX_PATH:\w+=//p' "$1/CMakeCache.txt")")
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cli=$work/cli/data gui=$work/gui/data

    cmake --install "$1" --prefix "$cli" --component viewer --strip >/dev/null
    mkdir -p "$gui"/{libexec,share,"$runtime_directory/$qt_translations"} "$work/cli"/{rundiff_record,"rundiff-$3.dist-info"}
    mv "$cli/bin/rundiff-gui" "$gui/libexec"
    install -D "$root/packaging/bundling/rundiff-gui.sh" "$gui/bin/rundiff-gui"
    for catalog in "$root"/translations/rundiff_*.ts; do
        catalog=$(basename "$catalog" .ts)
        cp "$library_prefix/$qt_translations/qtbase_${catalog#rundiff_}.qm" "$gui/$runtime_directory/$qt_translations"
    done
    mv "$cli"/share/{applications,icons,metainfo} "$gui/share"
    mv "$cli/lib/rundiff/python/rundiff" "$work/cli"
    rmdir "$cli/lib/rundiff/python"
    cp -r "$2/lib/rundiff/probe" "$cli/lib/rundiff"
    cp "$2"/*.py "$work/cli/rundiff_record"
    printf '[console_scripts]\nrundiff-record = rundiff_record:main\n' >"$work/cli/rundiff-$3.dist-info/entry_points.txt"

    list_libraries "$library_prefix" "$cli"/{bin/rundiff,lib/rundiff/rundiff-supervisor} >"$work/cli.txt"
    list_libraries "$library_prefix" "$gui/libexec/rundiff-gui" "${plugins[@]/#/$library_prefix/}" >"$work/gui.txt"
    mapfile -t cli_libraries <"$work/cli.txt"
    mapfile -t gui_libraries < <(comm -13 "$work/cli.txt" "$work/gui.txt")
    bundle_files "$library_prefix" "$cli" "${cli_libraries[@]}"
    bundle_files "$library_prefix" "$gui" "${gui_libraries[@]}" "${plugins[@]}"

    # DT_RPATH, unlike DT_RUNPATH, takes precedence over the user's LD_LIBRARY_PATH.
    patchelf --force-rpath --set-rpath "\$ORIGIN/../$runtime_directory/lib" "$cli/bin/rundiff" "$gui/libexec/rundiff-gui"
    patchelf --force-rpath --set-rpath "\$ORIGIN/../../$runtime_directory/lib" "$cli/lib/rundiff/rundiff-supervisor"
    patchelf --remove-rpath "$cli/lib/rundiff/librundiff-writes.so"

    pack_wheel "$work/cli" rundiff "$3" "$library_prefix" "$4"
    pack_wheel "$work/gui" rundiff_gui "$3" "$library_prefix" "$4"
)
