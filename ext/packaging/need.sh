#!/bin/sh
# Usage: need.sh PACKAGE...
# On Debian and Ubuntu, names and installs those of the packages that are missing.
# Elsewhere, names them.
set -eu

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*"
    exit 0
fi

for package in "$@"; do
    shift
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing these Debian packages with apt-get, as root: $*"
if ! as_root apt-get update -qq ||
    ! as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null; then
    echo "Could not install them. As root, run: apt-get install $*" >&2
    exit 1
fi
