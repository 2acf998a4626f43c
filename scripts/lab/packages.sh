# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian packages: those that the host needs, and downloads for the guest.
# shellcheck disable=SC2034 # the lists are for the callers

PACKAGES_BUILD=(bc bison ca-certificates ccache cpio device-tree-compiler dpkg-dev flex gcc git
	libc6-dev libelf-dev libssl-dev make perl pkgconf procps rsync xz-utils)
PACKAGES_CHECKS=(b4 jq patch quilt shellcheck sparse)
PACKAGES_ELSEWHERE="On another Linux, use the container command in the README."

LLVM_VERSION=19
CLANG=clang-$LLVM_VERSION
CLANG_MAKE=("LLVM=-$LLVM_VERSION" "CC=ccache $CLANG")
PACKAGES_CLANG=("$CLANG" "lld-$LLVM_VERSION" "llvm-$LLVM_VERSION")

packages_missing()
{
	local installed package

	installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
	for package; do
		[[ $'\n'$installed$'\n' == *$'\ninstalled '"$package"$'\n'* ]] || echo "$package"
	done | sort -u
}

# packages_need PACKAGE...: installs those that are missing.
packages_need()
{
	cache_open
	[ -z "$(packages_missing "$@")" ] || (
		lock packages
		mapfile -t missing < <(packages_missing "$@")
		[ ${#missing[@]} -eq 0 ] || packages_install "${missing[@]}"
	)
}

packages_install()
{
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
	local log=$RUN_DIR/apt.log

	command -v apt-get >/dev/null ||
		die "there is no apt here; the lab needs these Debian packages" "$*" "$PACKAGES_ELSEWHERE"
	if [ "$(id -u)" -ne 0 ]; then
		sudo -n true 2>/dev/null || { [ -t 2 ] && command -v sudo >/dev/null && sudo -v; } ||
			die "packages are missing, and only root may install them" \
				"As root, run: apt-get install --no-install-recommends $*"
		apt=(sudo "${apt[@]}")
	fi
	say "Installing $*"
	# Somebody else's dead repository must not stop us; the install tells.
	"${apt[@]}" update >>"$log" 2>&1 </dev/null || true
	logged "$log" "installing $*" "${apt[@]}" install -y --no-install-recommends "$@"
}

# Prints the code name of the Debian that this machine is, or is derived from.
packages_host()
{
	case $(cat /etc/debian_version 2>/dev/null) in
	12.*) echo bookworm ;;
	13.*) echo trixie ;;
	*) die "the lab needs Debian 12 or 13" "$PACKAGES_ELSEWHERE" ;;
	esac
}

# packages_mirrors [CODENAME]: the machine's own mirrors as "URI SUITE" lines, with the
# suites of that Debian release, or else of its own.
# shellcheck disable=SC2120 # only the Debian guest gives one
packages_mirrors()
{
	local host list=(apt-get indextargets 'Component: main' --format)

	host=$(packages_host)
	# Before apt's first update, only the name in its sources is known.
	# shellcheck disable=SC2016 # apt expands these
	{
		"${list[@]}" '$(REPO_URI) $(CODENAME)' 'Origin: Debian' | grep . ||
			"${list[@]}" '$(REPO_URI) $(RELEASE)' --no-release-info
	} | sed -nE "s/ ($host|stable|oldstable)(-updates|-security)?\$/ ${1:-$host}\\2/p" | sort -u | grep . ||
		die "apt's sources name no Debian mirror for this machine's release, '$host'" "$PACKAGES_ELSEWHERE"
}

# packages_private_apt NAME TYPE APT_OPTION... <MIRRORS: sets the array "apt" to the options
# for a state of its own, which needs no root and changes no setting, and "apt_failure" if
# a list is missing. Use a subshell.
packages_private_apt()
{
	local state=$CACHE/built/apt-$1 keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	local log=$RUN_DIR/download-$1.log

	apt=(-q -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
		-o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null
		-o "Dir::Cache=$state" -o Acquire::Languages=none -o Acquire::Retries=3
		-o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false "${@:3}")
	cached "$state" true
	lock "$state"
	mkdir -p "$state"/{lists,archives}/partial
	awk -v start="$2 [signed-by=$keyring]" '{ print start, $0, "main" }' >"$state/sources.list"
	# Debian retires suites, and the others may still have what the caller wants.
	apt_failure=''
	apt-get "${apt[@]}" --error-on=any update >>"$log" 2>&1 </dev/null || {
		apt_failure="not all of Debian's package lists could be fetched. Log: $log"
		say "Warning: $apt_failure"
	}
}

# packages_download DIR ARCH PACKAGE...: for any architecture, or "source".
packages_download()
(
	local dir=$1 arch=$2 verb=(download) mirrors apt

	shift 2
	say "Downloading $* ($arch)"
	mirrors=$(packages_mirrors)
	if [ "$arch" = source ]; then
		verb=(source --download-only --only-source)
		# The security suite lists some sources whose files it does not have.
		packages_private_apt source deb-src < <(grep -v -e '-security$' <<<"$mirrors")
	else
		packages_private_apt "$arch" deb -o "APT::Architecture=$arch" \
			-o "APT::Architectures=$arch" <<<"$mirrors"
	fi
	mkdir -p "$dir"
	cd "$dir" || exit
	logged "$RUN_DIR/download-$arch.log" "downloading $*" apt-get "${apt[@]}" "${verb[@]}" "$@"
)

# packages_download_source DIR PACKAGE RELEASE SUITES [ADVICE...]: the last source
# package of that upstream release, such as 7.3, in these suites of the same mirror.
packages_download_source()
(
	local dir=$1 package=$2 release=$3 suites mirror version apt

	read -ra suites <<<"$4"
	say "Downloading $package $release"
	mirror=$(packages_mirrors | awk '$2 !~ /-/ && !found++ { print $1 }')
	packages_private_apt "${suites[*]: -1}" deb-src < <(printf '%s\n' "${suites[@]/#/$mirror }")
	version=$(apt-cache "${apt[@]}" showsrc --only-source "$package" 2>/dev/null |
		sed -nE "s/^Version: (([0-9]+:)?${release//./\\.}[-.~+])/\\1/p" | sort -V | tail -n 1) || true
	[[ -n $version || -z $apt_failure ]] ||
		die "cannot look for $package $release: $apt_failure" \
			"Either the mirror cannot be reached, or Debian has retired ${4// / or }." "${@:5}"
	[ -n "$version" ] || die "Debian no longer has $package $release in ${4// / or }" "${@:5}"
	mkdir -p "$dir"
	cd "$dir" || exit
	logged "$RUN_DIR/download-$package.log" "downloading $package $version" \
		apt-get "${apt[@]}" source --download-only --only-source "$package=$version"
)
