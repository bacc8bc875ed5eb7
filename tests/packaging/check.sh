#!/usr/bin/env bash
# Installs what is in build/packages outside the checkout, and uses it as a new user would. Then does the same with a
# clone of the last commit, following the README. `./dev package --check` runs this. Arguments pick among viewer,
# package, wheels, probe_wheel and clone; probe_wheel needs one of the first three before it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=packaging/environments.sh
source "$root/packaging/environments.sh"
# shellcheck source=packaging/packages.sh
source "$root/packaging/packages.sh"

for tool in xvfb-run xdotool import desktop-file-validate groff; do
    command -v "$tool" >/dev/null ||
        { echo "No $tool. On Debian: apt install xvfb xauth xdotool imagemagick desktop-file-utils groff-base" >&2 && exit 2; }
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
tools=$root/.envs/package/bin
old_python=$root/.envs/old/bin/python
pictures=$root/build/package-check
mkdir -p "$pictures"
passed=0

# As a user who has only the system's programs and $installed, and an empty home directory.
run_as_user() {
    mkdir -p "$installed.home"
    env -i HOME="$installed.home" PATH="$installed/bin:/usr/bin:/bin" LANG=C.UTF-8 "$@"
}

# expect STATUS PATTERN COMMAND...
expect() {
    local status=0 output
    output=$(run_as_user timeout 300 "${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || ! $output =~ $2 ]]; then
        printf 'FAILED  %s\nExpected status %s and /%s/, but got %s and:\n%s\n' "${*:3}" "$1" "$2" "$status" "$output"
        exit 1
    fi
    echo "passed  ${installed##*/}: ${*:3}"
    passed=$((passed + 1))
}

write_inputs() {
    awk 'BEGIN { print "step,loss"; for (i = 0; i < 100; i++) print i "," 1 / (i + 1) }' >before.csv
    awk -F, 'NR > 1 && $1 >= 50 { $2 *= 3 } 1' OFS=, before.csv >"after lr=1.csv"
    awk -F, 'NR > 1 { print "step " $1 " | loss " $2 }' before.csv >printed.log
    cat >train.py <<'PYTHON'
import sys, torch
model = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Tanh(), torch.nn.Linear(8, 1))
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for step in range(20):
    optimizer.zero_grad()
    model(torch.randn(16, 4)).square().mean().backward()
    if step >= 7 and "--fault" in sys.argv:
        model[0].weight.grad *= 2
    optimizer.step()
PYTHON
}

check_window() {
    expect 0 "" xvfb-run --auto-servernum --server-args="-screen 0 1500x950x24" \
        "$root/tests/packaging/window.sh" "$pictures/${installed##*/}.png" before.csv "after lr=1.csv"
    expect 0 before rundiff import before.csv
    expect 0 "printed,loss,99" rundiff export printed.log
    expect 1 "Diverged at step 50" rundiff compare before "after lr=1"
    expect 1 Schritt env LANGUAGE=de LANG=de_DE.UTF-8 rundiff compare before "after lr=1"
    expect 0 "<svg" sh -c 'rundiff plot before -o ~/plot.svg && cat ~/plot.svg'
}

# check_recording PYTHON
check_recording() {
    expect 0 "" rundiff record --name good --set seed=1 -- "$1" train.py
    expect 0 "" rundiff record --name bad --set seed=1 -- "$1" train.py --fault
    expect 1 '"basis": *"trace"' rundiff compare good bad --json
    expect 1 "Diverged at step 7" rundiff compare good bad
}

check_training() {
    expect 0 "" rundiff train lenet --name one --set steps=20
    expect 0 "" rundiff rerun one --name again --set inplace=true
    expect 0 "" rundiff rerun one --name two --set world_size=2
    expect 0 "" rundiff rerun one --name faster --set lr=0.5
    expect 0 '"verdict": *"identical"' rundiff compare one again --json
    expect 0 '"verdict": *"rounding"' rundiff compare one two --json
    expect 1 "Diverged at step 0" rundiff compare one faster
}

check_desktop_and_completions() {
    local share=$installed/share type=("$tools/zsh" "$root/tests/packaging/type.zsh") keys=$'rundiff exp\taft\t'
    expect 0 '^$' desktop-file-validate "$share/applications/rundiff.desktop"
    # The project has no home page to name.
    expect 0 "" "$tools/appstreamcli" validate --no-net --override url-homepage-missing=info "$share"/metainfo/*rundiff*
    expect 0 "" test -s "$share/icons/hicolor/scalable/apps/rundiff.svg"
    expect 0 '^$' groff -man -k -ww -z "$share/man/man1/rundiff.1"
    expect 0 "after lr=1,loss,99" "${type[@]}" "bash --norc" "source $share/bash-completion/completions/rundiff" "$keys"
    expect 0 "after lr=1,loss,99" "${type[@]}" "$tools/zsh -f" \
        "fpath+=$share/zsh/site-functions; autoload compinit; compinit -u" "$keys"
    expect 0 "^after lr=1" "$tools/fish" --no-config -c \
        "source $share/fish/vendor_completions.d/rundiff.fish; complete -C 'rundiff export aft'"
}

check_viewer() {
    installed=$scratch/viewer
    install_conda "$installed" rundiff-viewer
    expect 0 '^$' find "$installed" -name 'libtorch*'
    check_window
    check_recording "$old_python"
    expect 2 "Install the package rundiff-worker" rundiff train lenet
}

check_package() {
    installed=$scratch/package
    install_conda "$installed" "rundiff=*=cpu*"
    check_window
    check_recording "$old_python"
    check_training
}

# Every library besides glibc's must come from the installation, although this machine also has the build's.
check_bundled_libraries() {
    list_libraries "$installed/$runtime_directory" "$@" >libraries.txt
    expect 0 libQt6Core cat libraries.txt
    expect 1 '^$' grep -rlF /.envs/ "$installed/$runtime_directory"
}

check_python_api() {
    cp "$root/tests/python/train.py" activation.py
    cat >test_gate.py <<'PYTHON'
import os, sys, rundiff

def test_training_is_unchanged():
    command = [sys.executable, "activation.py", *os.environ.get("OPTIONS", "").split()]
    rundiff.assert_equivalent("golden", rundiff.record(command, name="changed" if command[2:] else "same"))
PYTHON
    expect 0 "" rundiff record --name golden -- python activation.py
    expect 0 "1 passed" pytest test_gate.py
    expect 1 "AssertionError: Diverged at step 0.*1\.05" env OPTIONS=--fault pytest test_gate.py
    expect 1 '"basis": *"replay".*aten\.mul' rundiff replay golden changed --json
    expect 0 '\[0 1 2\]' python -c 'import rundiff; print(rundiff.load("golden").series["trace/loss"].steps)'
}

# A new virtual environment with PyPI's PyTorch.
check_wheels() {
    local wheel
    installed=$(realpath "$scratch")/wheels
    wheel=$(echo "$channel"/rundiff-*.whl)
    expect 0 "" test "$(stat --format=%s "$wheel")" -lt 50000000
    "$tools/python" -m venv "$installed"
    "$installed/bin/pip" install --quiet --no-compile "$wheel"
    expect 1 "No module named" python -c "import torch"
    expect 1 "No module named" python -c "import sitecustomize"
    expect 0 "" test -s "$installed/lib/rundiff/probe/rundiff_probe/librundiff_cuda.so"
    check_bundled_libraries "$installed"/{bin/rundiff,lib/rundiff/rundiff-supervisor}
    expect 2 "Cannot start .*/rundiff-gui" rundiff plot before.csv -o plot.png

    "$installed/bin/pip" install --quiet --no-compile torch==2.10.0 pytest
    check_recording python
    expect 0 "" rundiff-record --journal journal --set seed=1 -- python train.py
    expect 0 '"verdict": *"identical"' rundiff compare good journal --json
    check_python_api

    "$installed/bin/pip" install --quiet --no-index "$channel"/rundiff_gui-*.whl
    check_bundled_libraries "$installed"/{libexec/rundiff-gui,"$runtime_directory"/lib/qt6/plugins/*/*.so}
    # As in a conda environment that has another Qt.
    printf '[Paths]\nPrefix = /nonexistent\n' | tee "$installed"/bin/qt{,6}.conf >/dev/null
    rm -r "$installed.home"
    check_window
}

# Compares the wheel's journal with a run that the last installation records of the same script.
check_probe_wheel() {
    local library
    expect 0 "" rundiff record --name reference --set seed=1 -- "$old_python" train.py
    expect 0 "" "$old_python" -m venv --system-site-packages venv
    expect 0 "" venv/bin/pip install --no-index "$channel"/rundiff_probe-*.whl
    for library in probe cuda; do
        expect 0 '^$' "$tools/patchelf" --print-rpath "$(find venv -name "librundiff_$library.so")"
    done
    expect 1 "No module named" venv/bin/python -c "import sitecustomize"
    expect 2 "seed must be an integer" venv/bin/rundiff-record --journal wheel --set seed=x -- true
    expect 2 "cannot apply lr" venv/bin/rundiff-record --journal wheel --set lr=1 -- true
    expect 3 "" venv/bin/rundiff-record --journal wheel -- sh -c "exit 3"
    expect 0 '^$' venv/bin/rundiff-record --journal wheel --set seed=1 --set trace_steps=0:19 -- venv/bin/python train.py
    expect 2 "already contains a run" venv/bin/rundiff-record --journal wheel -- true
    expect 0 wheel rundiff import wheel
    expect 0 '"verdict": *"identical"' rundiff compare reference wheel --json
    expect 0 "" venv/bin/rundiff-record --journal fault --set seed=1 -- venv/bin/python train.py --fault
    expect 1 "Diverged at step 7" rundiff compare wheel fault
}

check_clone() {
    local lines
    installed=$scratch/clone
    lines=$(grep -E '^(git clone URL|\./dev install)' "$root/README.md" | sed 's/ *#.*//')
    mkdir source
    # The README's own lines, but for the directory, which would be the real ~/.local.
    (cd source && RUNDIFF_CUDA=0 bash -euc "${lines/URL/"file://${root@Q}"} ${installed@Q}")
    rm -rf source
    check_window
    check_recording "$old_python"
    check_training
    check_desktop_and_completions
}

(cd "$root" && "$tools/actionlint")
write_inputs
(($#)) || set -- viewer package clone wheels probe_wheel
for part in "$@"; do "check_$part"; done
echo "The windows' pictures are in $pictures."
echo "$passed passed, 0 failed"
