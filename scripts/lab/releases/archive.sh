# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154  # packages_private_apt sets "apt"
# kernel.org's releases, from the upstream tarballs of Debian's source package "linux".

ARCHIVE_SUITES=(bookworm-backports trixie trixie-backports forky sid)
ARCHIVE_SECURITY_SUITES=(trixie-security)
# The exit status for a release that does not download.
ARCHIVE_UNAVAILABLE=3

# The machine's own mirrors, with the suites above.
archive_mirrors()
{
	packages_mirrors | awk -v main="${ARCHIVE_SUITES[*]}" -v security="${ARCHIVE_SECURITY_SUITES[*]}" '
		function suites(list,	i, count, name) {
			count = split(list, name, " ")
			for (i = 1; i <= count; i++) print $1, name[i]
		}
		$2 !~ /-/ && !has_main++ { suites(main) }
		$2 ~ /-security$/ && !has_security++ { suites(security) }'
}

# Prints "RELEASE DEBIAN_VERSION" lines. The list is kept for an hour.
archive_versions()
{
	local entry

	entry=$CACHE/built/archive-$(date +%F-%H)
	cached "$entry" archive_write_versions
	cat "$entry/versions"
}

archive_open_apt()
{
	local mirrors

	mirrors=$(archive_mirrors)
	packages_private_apt releases deb-src <<<"$mirrors"
}

archive_write_versions()
(
	archive_open_apt
	{ apt-cache "${apt[@]}" showsrc --only-source linux 2>/dev/null || true; } |
		sed -nE -e 's/^Version: (([0-9]+\.[0-9]+\.[0-9]+)-.*)/\2 \1/p' \
			-e 's/^Version: (([0-9]+\.[0-9]+)-.*)/\2.0 \1/p' | sort -uV >"$1/versions"
	[ -s "$1/versions" ] || die "none of these suites lists Linux: ${ARCHIVE_SUITES[*]}" \
		"Check the network. Log: $RUN_DIR/download-releases.log"
)

archive_releases()
{
	{ archive_versions; source_own_tarballs; } | cut -d ' ' -f 1 | sort -uV
}

archive_own_tarball()
{
	source_own_tarballs | sed -n "s/^${1//./\\.} //p"
}

# archive_download DIR RELEASE: to DIR/linux.tar.xz. Some suites list files that they do not have.
archive_download()
(
	local versions version log=$RUN_DIR/download-$2.log

	versions=$(archive_versions | awk -v release="$2" '$1 == release "" { print $2 }')
	if [ -n "$versions" ]; then
		say "Downloading Linux $2"
		archive_open_apt
	fi
	cd "$1" || exit
	for version in $versions; do
		apt-get "${apt[@]}" source --tar-only --download-only --only-source "linux=$version" \
			>>"$log" 2>&1 </dev/null || continue
		mv linux_*.orig.tar.xz linux.tar.xz
		rm -f linux_*
		exit
	done
	echo "Debian's archive does not serve Linux $2${versions:+. Log: $log}" >&2
	source_advice "$2" >&2
	exit $ARCHIVE_UNAVAILABLE
)

# archive_tarball RELEASE: prints its path.
archive_tarball()
{
	! archive_own_tarball "$1" | grep . || return 0
	cached "$CACHE/built/release-$1" archive_download "$1"
	echo "$CACHE/built/release-$1/linux.tar.xz"
}

# archive_excerpt RELEASE PATH...: prints a directory whose files.tar.gz holds those of
# the paths that the release has. It holds their whole directories, and lists the files
# that it left out, so that it mostly still serves when the series touches other files.
archive_excerpt()
{
	local entry

	for entry in "$CACHE/built/excerpt-$1"-????????????????; do
		! zcat "$entry/left-out.gz" | grep -xF -f <(printf '%s\n' "${@:2}") >/dev/null || continue
		touch "$entry"
		echo "$entry"
		return
	done
	entry=$CACHE/built/excerpt-$1-$(digest <<<"$*")
	cached "$entry" archive_write_excerpt "$@"
	echo "$entry"
}

# archive_write_excerpt DIR RELEASE PATH...
archive_write_excerpt()
{
	local tarball work=$1/work

	tarball=$(archive_own_tarball "$2") tarball=${tarball:-$CACHE/built/release-$2/linux.tar.xz}
	mkdir -p "$work/linux"
	if [ ! -e "$tarball" ]; then
		archive_download "$work" "$2"
		tarball=$work/linux.tar.xz
	fi
	say "Unpacking Linux $2"
	xz -dc -T0 -- "$tarball" >"$work/linux.tar" || die "cannot unpack Linux $2"
	tar -tf "$work/linux.tar" | awk -v work="$work" '
		function directory(path) { sub(/[^\/]*$/, "", path); return path }
		NR == FNR { wanted[directory($0)]; next }
		/\/$/ { next }
		{ path = substr($0, index($0, "/") + 1) }
		directory(path) in wanted { print >(work "/kept"); next }
		{ print path }' <(printf '%s\n' "${@:3}") - | gzip -1 >"$1/left-out.gz"
	tar -xf "$work/linux.tar" -C "$work/linux" --strip-components=1 --no-same-owner \
		--no-recursion --same-order -T "$work/kept"
	tar -c -C "$work" linux | gzip -1 >"$1/files.tar.gz"
	rm -rf "$work"
}
