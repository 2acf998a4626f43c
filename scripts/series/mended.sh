# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Taking the series from the current git tree, in which its owner has mended a conflict.

# mended_commits PATCH...: "COMMIT FILE_NAME" for each that a recent commit stands for, oldest first.
mended_commits()
{
	local patch commit subject
	local -A name_of=()

	for patch; do
		name_of[=$(series_subject "$patch")]=${patch##*/}
	done
	git log -1000 --first-parent --format='%H =%s' | while read -r commit subject; do
		[ -z "${name_of[$subject]:-}" ] || echo "$commit ${name_of[$subject]}"
		name_of[$subject]=''
	done | tac
}

# mended_check_others BASE COMMITS: a fix in a commit of its own would not be shipped.
mended_check_others()
{
	local others fixes

	others=$(git log --first-parent --format='%H %s' "$1..HEAD" |
		sed "$(cut -c1-40 <<<"$2" | sed 's|.*|/^&/d|')" | cut -c1-12,41-)
	fixes=$(grep -E '^[^ ]* ((fixup|squash|amend)!|Revert) ' <<<"$others") || true
	[ -z "$fixes" ] || series_die "a fix is not folded in yet; nothing was written" "$fixes"
	[ -z "$others" ] || printf 'Warning: these commits are not of the series, and are left out:\n%s\n' "$others" >&2
}

# mended_write DIR TREE_DIR PATCH...: writes those patches' commits to DIR, and the files
# that they touch, as they were below the whole series, to TREE_DIR.
mended_write()
{
	local all commits commit patch name base number=0 paths

	series_check_idle
	series_check_clean
	series_load all
	commits=$(mended_commits "${all[@]}")
	base=$(git rev-parse --short=12 "${commits%% *}^") || exit
	echo "The tree has the series: taking its commits, for the tree at $base"
	for patch in "${@:3}"; do
		name=${patch##*/}
		commit=$(awk -v name="$name" '$2 == name { print $1 }' <<<"$commits")
		[ -n "$commit" ] || series_die "$PWD has only some of the patches; nothing was written" \
			"It lacks $name" "Finish with scripts/apply --continue, or name its groups with --group." \
			"If it has an older release of the series, start again below that."
		mail_patch "$commit" $((++number)) $(($# - 2)) >"$1/$name"
		mail_check "$commit" "$1/$name"
		[ -z "$(differences_between "$patch" "$1/$name")" ] || echo "Differs from this project's: $name"
	done
	mended_check_others "$base" "$commits"
	mapfile -t paths < <(series_paths "$1"/*.patch)
	fit_download "$base" "${paths[@]}"
	git ls-tree -r "$base" -- Makefile "${paths[@]}" | cut -d ' ' -f 3- | excerpt_write_blobs . "$2"
}
