# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A command that is written in Python sources this file, which starts its module.

command=$(readlink -f -- "$0")
python=/usr/bin/python3

# A minimal Debian has no Python. tomllib stands for the whole library of 3.11 or later.
has_python()
{
	$python -I -c 'import tomllib' 2>/dev/null
}

if ! has_python && grep -q -s -E '^1[23]\.' /etc/debian_version; then
	apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
	[ "$(id -u)" -eq 0 ] || apt=(sudo "${apt[@]}")
	echo "Installing python3" >&2
	"${apt[@]}" update </dev/null >/dev/null
	"${apt[@]}" install -y --no-install-recommends python3 </dev/null >/dev/null
fi
if ! has_python; then
	echo "${command##*/}: the lab needs Debian 12 or 13, and its package python3" >&2
	echo "  There, run as root: apt-get install --no-install-recommends python3" >&2
	exit 1
fi
exec $python -I -B -X utf8 "${command%/*}/lab/__main__.py" "${command##*/}" "$@"
