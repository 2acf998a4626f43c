# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A tree is a cache entry that describes a kernel source without copying it:
#   base      a link to a whole source
#   files/    the files that patches touch, as patched
#   patched   their paths, deleted ones too
#   manifest  "PATH<tab>VERSION" for each file that can change
# git sees only files/, which is why git am takes a second and not a minute.

# tree_of_base VARIABLE BASE MANIFEST
tree_of_base()
{
	printf -v "$1" %s "$CACHE/built/tree-$(cat - "$3" <<<"$2" | digest)"
	cached "${!1}" tree_start "$2" "$3"
}

tree_start()
{
	ln -s "$2" "$1/base"
	cp "$3" "$1/manifest"
	mkdir "$1/files"
	: >"$1/patched"
}

# tree_with_series VARIABLE TREE NAME [GROUP]...: NAME is what the user calls the source.
tree_with_series()
{
	local patches=()

	series_check_groups "${@:4}"
	# shellcheck disable=SC2154 # from series.sh
	[ ! -e "$series_dir/series" ] || series_load patches "${@:4}"
	if [ ${#patches[@]} -eq 0 ]; then
		say "Warning: patches/series names no patch, so every kernel is stock"
		printf -v "$1" %s "$2"
		return
	fi
	mapfile -t patches < <(series_with_variants "${patches[@]}")
	printf -v "$1" %s "$CACHE/built/tree-$(echo "$2" "$(digest_files "${patches[@]}")" | digest)"
	cached "${!1}" tree_apply_series "$2" "$3" "${@:4}"
}

tree_apply_series()
{
	local new=$1 parent=$2 name=$3 patches group options=() before output

	shift 3
	for group; do
		options+=(--group "$group")
	done
	series_load patches "$@"
	say "Applying ${#patches[@]} patches with git am"
	mapfile -t patches < <(series_with_variants "${patches[@]}")
	before=$(digest_files "${patches[@]}")
	tree_gather "$new" "$parent" "${patches[@]}"
	output=$(
		export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
		export GIT_{AUTHOR,COMMITTER}_NAME=lab GIT_{AUTHOR,COMMITTER}_EMAIL=lab@localhost
		exec 2>&1
		cd "$new/files" && git init -q --template= && git add -f . && git commit -q -m base &&
			bash "$LAB_ROOT/scripts/apply" "${options[@]}" "$new/files"
	) || "${TREE_MISFIT:-tree_misfit}" "$name" "${output//"$new/files"/"$name"}"
	[ "$before" = "$(digest_files "${patches[@]}")" ] || die "patches/ changed while it was being applied; try again"
	rm -rf "$new/files/.git"
	tree_describe "$new"
}

# tree_misfit NAME APPLY_OUTPUT: a caller may name another function in TREE_MISFIT.
tree_misfit()
{
	die "cannot apply the series to $1" "$2"
}

# tree_with_patch VARIABLE TREE PATCH
tree_with_patch()
{
	[ -f "$3" ] || die "the patch $3 is missing"
	printf -v "$1" %s "$CACHE/built/tree-$(cat - "$3" <<<"$2" | digest)"
	cached "${!1}" tree_apply_patch "$2" "$3"
}

tree_apply_patch()
{
	tree_gather "$@"
	logged "$RUN_DIR/${3##*/}.log" "applying ${3##*/}" \
		env GIT_CEILING_DIRECTORIES="$1" git -C "$1/files" apply --ignore-whitespace "$3"
	tree_describe "$1"
}

# tree_gather NEW PARENT PATCH...: PARENT, with the files that the patches need.
tree_gather()
{
	cp -a "$2/." "$1"
	{
		echo Makefile
		sed -nE 's#^(--- a/|\+\+\+ b/|rename from |rename to )([^\t]*).*#\2#p' "${@:3}"
		series_paths "${@:3}"
	} | sort -u - "$2/patched" >"$1/patched"
	comm -23 "$1/patched" "$2/patched" |
		rsync -lp --ignore-missing-args --files-from=- "$1/base/" "$1/files"
}

tree_describe()
{
	local path

	while read -r path; do
		printf '%s\tpatched %s\n' "$path" "$(digest 2>/dev/null <"$1/files/$path" || echo gone)"
	done <"$1/patched" 2>/dev/null >>"$1/manifest"
	sort -o "$1/manifest" "$1/manifest"
}

# tree_digest TREE GREP_ARG...: changes when a file that grep selects does.
tree_digest()
{
	{
		readlink "$1/base"
		grep -P "${@:2}" "$1/manifest" || true
	} | digest
}

tree_has()
{
	[ -e "$1/files/$2" ] || [ -e "$1/base/$2" ]
}
