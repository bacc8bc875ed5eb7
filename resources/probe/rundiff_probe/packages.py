"""Lists the installed packages. Rundiff also runs this file as a script, on Python 3.5 and later, to print them."""

import os
import platform
import re
import sys

_METADATA_NAME = re.compile(r"(.+?)-(\d[^-]*)(-py[\d.]+.*)?\.(dist-info|egg-info|egg)$")


def list_installed_packages() -> "dict[str, str]":
    """Parses the names of metadata directories, since reading their files takes a second in a large environment."""
    packages = {}
    # In reverse, so that the version that is first on sys.path wins.
    for directory in reversed(sys.path):
        for name in sorted(os.listdir(directory)) if os.path.isdir(directory) and os.access(directory, os.R_OK) else ():
            match = _METADATA_NAME.match(name)
            if match:
                packages[re.sub(r"[_.]+", "-", match.group(1)).lower()] = match.group(2)
    packages["python"] = platform.python_version()
    return packages


if __name__ == "__main__":
    for package in list_installed_packages().items():
        print(*package)
