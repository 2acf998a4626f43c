# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A base's file "releases", in which scripts/releases records what it tried:
#   RELEASE yes|no|wrong [NAME/PATCH...]
# The second word says whether plain git am works. The variants that the release
# needs follow, without the patch's number, so that renumbering changes nothing.

# releases_rows DIR: oldest first.
releases_rows()
{
	[ ! -e "$1/releases" ] || series_text "$1/releases" | sed -n '/^[0-9]/p' | sort -V
}

# releases_at_least RELEASE OTHER
releases_at_least()
{
	printf '%s\n' "$2" "$1" | sort -C -V
}

# releases_variants DIR RELEASE: prints the variants for it, and says how they were chosen.
releases_variants()
{
	local release variants below='' above='' of_below='' of_above=''
	local advice="Give your tree or tarball with --tree."

	while read -r release _ variants; do
		if releases_at_least "$2" "$release"; then
			below=$release of_below=$variants
		elif [ -z "$above" ]; then
			above=$release of_above=$variants
		fi
	done < <(releases_rows "$1")

	if [ -z "$below" ]; then
		series_die "no release as old as $2 was tried" "$advice"
	elif [ "$below" = "$2" ]; then
		:
	elif [ -z "$above" ]; then
		echo "Linux $2 was not tried. These are the patches for $below, the newest that was." >&2
	elif [ "$of_below" = "$of_above" ]; then
		echo "Linux $2 was not tried. These are the patches that fit both $below and $above." >&2
	else
		series_die "Linux $2 was not tried, and $below and $above need different patches" "$advice"
	fi
	echo "$of_below"
}

# releases_choose VARIANTS PATCH...: prints each patch, or its variant if VARIANTS names one.
releases_choose()
{
	local variants patch file name i

	read -ra variants <<<"$1"
	for patch in "${@:2}"; do
		file=$patch name=${patch##*/}
		for i in "${variants[@]}"; do
			[ "${i#*/}" != "${name#*-}" ] || file=${patch%/*}/variants/${i%%/*}/$name
		done
		[ -f "$file" ] || series_die "$file is missing" "Run scripts/releases --write."
		echo "$file"
	done
}
