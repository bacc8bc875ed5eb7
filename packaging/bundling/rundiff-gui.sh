#!/bin/sh
# The wheel's bin/rundiff-gui. Qt reads qt.conf beside the executable, and the one in a conda environment's bin
# selects the plugins of another Qt build. The executable is therefore in libexec.
exec "$(dirname "$(readlink -f "$0")")/../libexec/rundiff-gui" "$@"
