# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An excerpt is a git tree with only those files of a kernel source that the series needs.

# excerpt_copy SOURCE DIR PATH...: from a tarball or a directory. Absent paths are skipped.
excerpt_copy()
{
	local path errors present=()

	if [ ! -d "$1" ]; then
		# tar fails for each path that the series adds, so judge by its other errors.
		errors=$(tar -xf "$1" -C "$2" --force-local --strip-components=1 --no-same-owner --wildcards \
			--no-wildcards-match-slash -T <(printf '*/%s\n' "${@:3}") 2>&1 |
			grep -v -e 'Not found in archive' -e 'Exiting with failure') || true
		[ -z "$errors" ] || series_die "cannot unpack $1" "$errors"
		return
	fi
	for path in "${@:3}"; do
		[ ! -f "$1/$path" ] || present+=("$path")
	done
	# Not cp --parents, which would also copy a read-only directory's mode.
	printf '%s\n' "${present[@]}" | tar -c -h -C "$1" -T - | tar -x -C "$2" --no-same-owner
	# A sparse checkout has most of its files only in git.
	[[ -e $1/.git && $(git -C "$1" config --bool core.sparseCheckout) == true ]] || return 0
	(CDPATH='' cd -- "$1" && fit_download HEAD "${@:3}")
	git -C "$1" ls-files -t --stage -- "${@:3}" | sed -n 's/^S [0-7]* \([^ ]*\) ./\1/p' |
		excerpt_write_blobs "$1" "$2"
}

# excerpt_write_blobs REPOSITORY DIR <LIST: each line of LIST is "BLOB<tab>PATH".
excerpt_write_blobs()
{
	local id path

	while read -r id path; do
		mkdir -p "$2/$(dirname -- "$path")"
		git -C "$1" cat-file blob "$id" >"$2/$path"
	done
}

# excerpt_own_settings: from here on, git ignores the user's settings and needs no identity.
excerpt_own_settings()
{
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	export GIT_{AUTHOR,COMMITTER}_NAME=scratch GIT_{AUTHOR,COMMITTER}_EMAIL=scratch@localhost
	unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS
}

# excerpt_commit DIR: makes it a git tree.
excerpt_commit()
{
	git -C "$1" init -q --template=
	git -C "$1" add -f .
	git -C "$1" commit -q -m base
}

# excerpt_all_paths: what the patches and variants of all bases need.
# shellcheck disable=SC2154  # series.sh sets series_root
excerpt_all_paths()
{
	local files

	mapfile -t files < <(find "$series_root/patches" -name '*.patch')
	echo Makefile
	series_paths /dev/null "${files[@]}"
}
