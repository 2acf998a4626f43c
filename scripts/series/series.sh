# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reading patches/, and the checks that apply and export make on a tree.

series_root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
series_default_base=6.12
# The group that may be tried on a Linux without a series.
series_portable_group=arm
# For such a Linux: its version, and git's options for what no base's patches would fit.
series_untested='' series_excludes=()

# A caller's GIT_DIR or GIT_INDEX_FILE would point git at the wrong tree.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR
# It wins over any option, and would change the context of every patch.
unset GIT_DIFF_OPTS
# The scripts change their directory.
[ -z "${TMPDIR:-}" ] || TMPDIR=$(realpath -m -- "$TMPDIR")

series_die()
{
	printf '%s: %s\n' "${0##*/}" "$1" >&2
	shift
	[ $# -eq 0 ] || printf '%s\n' "$@" | sed 's/^/  /' >&2
	exit 1
}

# The Linux versions that have a series: the default, and each patches/VERSION/.
series_bases()
{
	local dir

	echo "$series_default_base"
	for dir in "$series_root"/patches/[0-9]*.[0-9]*/; do
		[ ! -d "$dir" ] || basename -- "$dir"
	done
}

series_has_base()
{
	[[ $'\n'$(series_bases)$'\n' == *$'\n'"$1"$'\n'* ]]
}

# series_is_partial BASE: such a base has only some of the groups.
series_is_partial()
{
	grep -qs '^# Partial: ' "$series_root/patches/$1/series"
}

series_whole_bases()
{
	local base

	for base in $(series_bases); do
		series_is_partial "$base" || echo "$base"
	done
}

# series_select VERSION: sets series_version, series_dir and series_cover.
# shellcheck disable=SC2034 # for the callers
series_select()
{
	series_has_base "$1" || series_die "unknown base '$1'" "Valid: $(series_bases | xargs)"
	series_version=$1
	if [ "$1" = "$series_default_base" ]; then
		series_dir=$series_root/patches series_cover=$series_root/cover-letter.txt
	else
		series_dir=$series_root/patches/$1 series_cover=$series_dir/cover-letter.txt
	fi
}

# series_version_of NAME <MAKEFILE: prints the version, which must have a series.
series_version_of()
{
	local version

	version=$(series_release) version=${version%.*}
	[[ $version == ?*.?* ]] || series_die "$1 is not a Linux tree: its Makefile has no version"
	series_has_base "$version" || series_die \
		"$1 is Linux $version, but the series is for $(series_bases | xargs | sed 's/ / or /g')" \
		"scripts/apply --group $series_portable_group can try the 32-bit ARM fixes alone on it."
	echo "$version"
}

# series_select_for NAME [GROUP...] <MAKEFILE: selects the tree's base. Without one, the
# portable group comes from the nearest base below, or else from the oldest.
series_select_for()
{
	local makefile version base

	makefile=$(cat)
	version=$(series_release <<<"$makefile") version=${version%.*}
	if [[ ${*:2} == "$series_portable_group" && $version == ?*.?* ]] && ! series_has_base "$version"; then
		base=$({ series_bases; echo "$version"; } | sort -V | grep -xF -C1 "$version" |
			grep -vxF "$version" | sed -n 1p)
		series_untested=$version
		series_excludes=(--exclude=Documentation/admin-guide/kernel-parameters.txt)
		echo "Warning: Linux $version is untested. It gets the patches of $base, or of another base" \
			"where those do not fit, less their changes to ${series_excludes[*]##*/}." >&2
	else
		base=$(series_version_of "$1" <<<"$makefile") || exit
	fi
	series_select "$base"
}

# series_warn_if_partial [GROUP...]: for a user who names no group, and so expects them all.
series_warn_if_partial()
{
	[ $# -gt 0 ] || series_text "$series_dir/series" | sed -n 's/^# Partial: /Warning: /p' >&2
}

series_check_groups()
{
	local group

	for group; do
		[[ $'\n'$(series_groups)$'\n' == *$'\n'"$group"$'\n'* ]] ||
			series_die "unknown group '$group'" "Valid: $(series_groups | xargs)"
	done
}

# A group that another includes comes last.
series_groups()
{
	series_text "$series_dir/series" | awk '
		/^# group: / { groups[++count] = $3 }
		/^# includes: / { included[$3] = 1 }
		END {
			for (last = 0; last <= 1; last++)
				for (i = 1; i <= count; i++)
					if (included[groups[i]] == last) print groups[i]
		}'
}

# series_included [GROUP...]: the groups that these, or any, name in a line "# includes: NAME".
series_included()
{
	series_text "$series_dir/series" | WANTED=" $* " awk -v all=$(($# == 0)) '
		/^# group: / { group = $3 }
		/^# includes: / && (all || index(ENVIRON["WANTED"], " " group " ")) { print $3 }'
}

# series_patches [GROUP...]: the paths of these groups' patches, or of all.
series_patches()
{
	local wanted

	wanted=" $* $(series_included "$@" | xargs) "
	series_text "$series_dir/series" | DIR=$series_dir WANTED=$wanted awk -v all=$(($# == 0)) '
		/^# group: / { group = $3 }
		/^#/ || !NF { next }
		all || index(ENVIRON["WANTED"], " " group " ") {
			print ENVIRON["DIR"] "/" $1
		}'
}

# series_load ARRAY [GROUP...]: as series_patches, and each must exist.
series_load()
{
	local -n loaded=$1
	local patch

	[ -f "$series_dir/series" ] || series_die "$series_dir/series is missing"
	mapfile -t loaded < <(series_patches "${@:2}")
	for patch in "${loaded[@]}"; do
		[ -f "$patch" ] ||
			series_die "${series_dir#"$series_root"/}/series names ${patch##*/}, which is missing"
	done
}

series_subject()
{
	git mailinfo /dev/null /dev/null <"$1" | sed -n 's/^Subject: //p'
}

# series_with_variants PATCH...: each patch, followed by the files that can stand in for it.
series_with_variants()
{
	local patch file files

	for patch; do
		echo "$patch"
		files=("${patch%/*}"/variants/*/"${patch##*/}")
		[ -z "$series_untested" ] || files+=("$series_root"/patches{,/*}/????-"${patch##*/????-}")
		for file in "${files[@]}"; do
			[[ ! -f $file || $file == "$patch" ]] || echo "$file"
		done
	done
}

# series_paths PATCH...: every path that the patches touch, or that a variant's condition tests.
series_paths()
{
	sed -n -e 's/\r$//' -e 's|^diff --git a/.* b/||p' -e 's/^Use-when: \([^ ]*\) .*/\1/p' "$@" |
		LC_ALL=C sort -u
}

# series_text FILE: without the byte order mark and the CRs that an editor may have added.
series_text()
{
	sed -e '1s/^\xef\xbb\xbf//' -e 's/\r$//' -- "$1"
}

# series_release <MAKEFILE: such as 6.12.38.
series_release()
{
	awk '$2 == "=" { value[$1] = $3 + 0 }
		END { print value["VERSION"] "." value["PATCHLEVEL"] "." value["SUBLEVEL"] + 0 }'
}

series_check_repository()
{
	local top

	top=$(git rev-parse --show-toplevel 2>&1) ||
		[[ $top == *"not a git repository"* ]] ||
		series_die "git cannot use $PWD" "$top"
	[ "$top" -ef . ] ||
		series_die "$PWD is not the top of a git tree" \
			"To make it one: git init && git add -f . && git commit -m base"
	git cat-file -e HEAD:Makefile 2>/dev/null ||
		series_die "$PWD has no committed Makefile" \
			"Debian's .gitignore hides every file from a plain 'git add'." \
			"To commit the source: git add -f . && git commit -m base"
}

series_check_idle()
{
	local file operation

	while read -r file operation; do
		[ ! -e "$(git rev-parse --git-path "$file")" ] ||
			series_die "$PWD is in the middle of a git $operation" \
				"Finish or abort that first."
	done <<-EOF
		rebase-apply/applying am
		rebase-apply rebase
		rebase-merge rebase
		MERGE_HEAD merge
		CHERRY_PICK_HEAD cherry-pick
		REVERT_HEAD revert
		sequencer cherry-pick or revert
		BISECT_LOG bisect
	EOF
}

series_check_clean()
{
	local changes

	changes=$(git --no-optional-locks status --porcelain --untracked-files=no)
	[ -z "$changes" ] ||
		series_die "$PWD has uncommitted changes" "$(sed 10q <<<"$changes")" \
			"Commit or stash them first."
}

# series_enter_tree TREE [GROUP...]: changes to a clean, idle git tree, and selects its series.
series_enter_tree()
{
	command -v git >/dev/null || series_die "git is not installed"
	[ -d "$1" ] || series_die "$1 is not a directory"
	CDPATH='' cd -- "$1" || series_die "cannot enter $1"
	series_check_repository
	# One apply or export at a time; locking the directory leaves no file.
	exec {series_lock}<"$(git rev-parse --git-dir)"
	flock "$series_lock"
	series_check_idle
	series_select_for "$PWD" "${@:2}" < <(git cat-file blob HEAD:Makefile)
	series_check_clean
}

series_select "$series_default_base"
