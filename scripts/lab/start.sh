# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A command that is written in Python sources this file, which starts its module.

command=$(readlink -f -- "$0")
python=/usr/bin/python3

# A minimal Debian has no Python. tomllib stands for the whole library of 3.11 or later.
if ! $python -I -c 'import tomllib' 2>/dev/null; then
	sudo=()
	[ "$(id -u)" -eq 0 ] || sudo=(sudo)
	echo "Installing python3" >&2
	apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
	"${apt[@]}" update </dev/null >/dev/null
	"${apt[@]}" install -y --no-install-recommends python3 </dev/null >/dev/null
	$python -I -c 'import tomllib' 2>/dev/null || {
		echo "${command##*/}: the lab needs Debian 12 or 13, with the package python3" >&2
		exit 1
	}
fi
exec $python -I -B -X utf8 "${command%/*}/lab/__main__.py" "${command##*/}" "$@"
