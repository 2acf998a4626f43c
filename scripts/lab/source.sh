# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernel source: Debian's, or the user's tarball or tree. The lab builds
# from its own copy and never writes to the user's.
# shellcheck disable=SC2154 # series.sh sets the series_* variables

# Debian 12 and 13 have a package of the default base only.
SOURCE_NEWER_SUITE=trixie-backports

# source_choose_base [TREE_OR_TARBALL]: that of --base, else a tree's own, else the
# default. The checks and the lint inherit it through LAB_BASE.
source_choose_base()
{
	if [[ -z ${LAB_BASE:-} && -n ${1:-} && -d $1 ]]; then
		LAB_BASE=$(source_version "$1" "$1")
	fi
	series_select "${LAB_BASE-$series_default_base}"
	[ "$series_version" = "$series_default_base" ] || export LAB_BASE
}

# source_open [TREE_OR_TARBALL [as-is [without-stock]]] sets:
#   STOCK_SOURCE              a whole, read-only tree without the series
#   STOCK_TREE, PATCHED_TREE  what workspaces are filled from (see tree.sh)
# "as-is" takes the user's source for the patched one, and Debian's for stock,
# unless the caller has no use for stock and says so.
source_open()
{
	local given=${1:-} as_is=${2:-} TREE_MISFIT=''

	tables_read
	source_check "$@"
	packages_need "${PACKAGES_BUILD[@]}"
	if [ -n "$as_is" ]; then
		source_import PATCHED_TREE "$given"
		[ -z "${3:-}" ] || return 0
		given=''
	fi
	if [ -z "$given" ]; then
		source_fetch given
		# shellcheck disable=SC2034 # for tree.sh
		TREE_MISFIT=source_misfit
	fi
	source_import STOCK_TREE "$given"
	# shellcheck disable=SC2034 # for the callers
	STOCK_SOURCE=$(readlink "$STOCK_TREE/base")
	[ -n "$as_is" ] || tree_with_series PATCHED_TREE "$STOCK_TREE" "$given"
}

# Prints "RELEASE PATH" for each of kernel.org's tarballs in $LAB_TARBALLS, oldest first.
source_own_tarballs()
{
	local file release

	for file in ${LAB_TARBALLS:+"$LAB_TARBALLS"/linux-+([0-9.]).tar.xz}; do
		release=${file##*/linux-} release=${release%.tar.xz}
		[[ $release == *.*.* ]] || release+=.0
		echo "$release $file"
	done | sort -V
}

# source_advice VERSION_OR_RELEASE: what to do when Debian's source will not serve.
source_advice()
{
	local release=$1

	[[ $release == *.*.* ]] ||
		release=$(series_select "$1" && releases_rows "$series_dir" | awk 'END { print $1 }')
	release=${release:-$1}
	echo "To go on, save kernel.org's linux-${release%.0}.tar.xz in a directory, and set LAB_TARBALLS to it."
}

# source_fetch VARIABLE: sets it to the base's tarball.
source_fetch()
{
	local tarball

	tarball=$(source_own_tarballs | sed -n "s/^${series_version//./\\.}\.[0-9]* //p" | tail -n 1)
	if [ -n "$tarball" ]; then
		say "Using $tarball"
	elif [ "$series_version" = "$series_default_base" ]; then
		(packages_need "linux-source-$series_version") || {
			[ $? -ne 130 ] || exit 130
			die "Debian's source of Linux $series_version is missing" "$(source_advice "$series_version")"
		}
		tarball=/usr/src/linux-source-$series_version.tar.xz
	else
		cached "$CACHE/built/linux-$series_version" source_download
		tarball=$CACHE/built/linux-$series_version/linux.tar.xz
	fi
	printf -v "$1" %s "$tarball"
}

# The upstream half of Debian's source package, without Debian's patches.
source_download()
{
	packages_download_source "$1/work" linux "$series_version" "$SOURCE_NEWER_SUITE" \
		"$(source_advice "$series_version")"
	mv "$1"/work/linux_*.orig.tar.xz "$1/linux.tar.xz"
	rm -rf "$1/work"
}

# source_misfit TARBALL APPLY_OUTPUT: apply's own advice is for a tree that can be edited.
source_misfit()
{
	local own=()

	[ "${1%/*}" != "${LAB_TARBALLS:-}" ] || own=("First move ${1##*/} away: the newest tarball counts.")
	die "the series does not fit Linux $(series_release <"$STOCK_SOURCE/Makefile"), which $1 holds" \
		"$(sed -E '/^ *(These groups fit|No group fits)/,$d' <<<"$2")" "${own[@]}" \
		"$(source_advice "$series_version")" \
		"That is the newest release that was tried. docs/releases.md says how to add one."
}

# The checks that cost nothing, so that they come before any download or copy.
source_check()
{
	local given=${1:-} as_is=${2:-} refusal

	[ -n "$given" ] || [ -z "$as_is" ] || die "--no-apply needs --tree"
	source_choose_base "$given"
	[ -n "$given" ] || return 0
	[ -r "$given" ] || die "cannot read '$given'" "--tree takes a kernel tree or a tarball."
	[ -d "$given" ] || return 0
	source_check_version "$given" "$given"
	[[ $CACHE/ != "$(realpath -- "$given")"/* ]] || die "the cache, $CACHE, lies inside $given"
	[[ -z $as_is && -e $given/.git ]] || return 0
	command -v git >/dev/null || packages_need git
	# git refuses another user's repository, for one.
	refusal=$(git -C "$given" rev-parse --git-dir 2>&1) ||
		die "cannot tell whether $given has uncommitted changes, because git refuses it" \
			"$(grep . <<<"$refusal")" "Or pass a clone of your own to --tree."
	(
		cd -- "$given" || exit
		series_check_idle
		series_check_clean
	) || die "to build the tree as it stands, without applying the series, add --no-apply"
}

# source_version DIR NAME
source_version()
{
	[[ -f $1/Makefile && -r $1/Makefile ]] || die "$2 is not a Linux tree: it has no Makefile"
	series_version_of "$2" <"$1/Makefile"
}

# source_check_version DIR NAME
source_check_version()
{
	local version

	version=$(source_version "$@")
	[ "$version" = "$series_version" ] ||
		die "$2 is Linux $version, but the base is $series_version" "Give --base $version."
}

# source_import VARIABLE TREE_OR_TARBALL
source_import()
{
	local path base manifest

	path=$(realpath -- "$2")
	manifest=$(mktemp "$RUN_DIR/manifest.XXX")
	if [ -d "$path" ]; then
		base=$CACHE/sources/tree-$(digest <<<"$path")
		source_list "$path" >"$manifest"
		source_mirror "$path" "$base" "$manifest"
	else
		base=$CACHE/sources/tarball-$(stat -c '%n %s %y' "$path" | digest)
		cached "$base" source_unpack "$path"
		source_check_version "$base" "$path"
	fi
	tree_of_base "$1" "$base" "$manifest"
	rm "$manifest"
}

source_unpack()
{
	local log=$RUN_DIR/unpack.log

	say "Unpacking $2"
	XZ_OPT=-T0 tar -xf "$2" -C "$1" --strip-components=1 --no-same-owner --exclude=.git \
		2>"$log" || die "cannot unpack $2" "$(head -n 3 "$log")"
	[ -f "$1/Makefile" ] || die "$2 holds no Linux tree: its top directory has no Makefile"
	source_check_version "$1" "$2"
}

# A manifest of a user's tree, less what a build inside it has left behind.
source_list()
{
	(cd -- "$1" && find . \( -name .git -o -name '.config*' -o -name '.*.cmd' -o -name '*.[oa]' \
		-o -name '*.ko' -o -path ./include/config -o -path '*/include/generated' \
		-o -path ./usr/include/linux \) -prune -o ! -type d -printf '%P\t%s %T@ %C@\n') | sort
}

# source_mirror DIR MIRROR MANIFEST
source_mirror()
(
	lock "$2"
	if [ ! -d "$2" ]; then
		say "Copying $1 to the cache"
		rm -f "$2".{manifest,pending}
		cache_fill "$2" true
	fi
	touch "$2"
	manifest_changes "$2" "$3" | copy_changed "$1" "$2"
	manifest_record "$2" "$3"
)
