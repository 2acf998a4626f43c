# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian packages: those that the host needs, and downloads for the guest.
# shellcheck disable=SC2034 # the lists are for the callers

PACKAGES_BUILD=(bc bison ca-certificates ccache cpio device-tree-compiler dpkg-dev flex gcc git
	libc6-dev libelf-dev libssl-dev make perl pkgconf procps rsync xz-utils)
PACKAGES_CHECKS=(b4 jq patch quilt shellcheck sparse)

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
		die "there is no apt here; the lab needs these Debian 12 packages" "$*"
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

# The machine's own Debian 12 mirrors, as "URI SUITE" lines.
packages_mirrors()
{
	# shellcheck disable=SC2016 # apt expands these
	local list=(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Component: main')

	{
		"${list[@]}" 'Origin: Debian' | grep . || "${list[@]}" --no-release-info
	} | grep -E ' (bookworm|oldstable)(-updates|-security)?$' | sort -u
}

# packages_download DIR ARCH PACKAGE...: for any architecture, or "source".
# apt gets a state of its own, so this needs no root and changes no setting.
packages_download()
(
	local dir=$1 arch=$2 state=$CACHE/apt/$2 type=deb verb=(download) mirrors apt
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg log=$RUN_DIR/download-$2.log

	shift 2
	say "Downloading $* ($arch)"
	mirrors=$(packages_mirrors) ||
		die "apt knows no Debian 12 mirror, so these cannot be fetched" "$* ($arch)"
	apt=(apt-get -q -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
		-o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null
		-o "Dir::Cache=$state" -o Acquire::Languages=none -o Acquire::Retries=3
		-o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false)
	if [ "$arch" = source ]; then
		type=deb-src verb=(source --download-only --only-source)
		# The security suite lists some sources whose files it does not have.
		mirrors=$(grep -v -e '-security$' <<<"$mirrors")
	else
		apt+=(-o "APT::Architecture=$arch" -o "APT::Architectures=$arch")
	fi

	lock "$state"
	mkdir -p "$state"/{lists,archives}/partial "$dir"
	awk -v start="$type [signed-by=$keyring]" '{ print start, $0, "main" }' \
		<<<"$mirrors" >"$state/sources.list"
	cd "$dir" || exit
	logged "$log" "fetching Debian's package lists" "${apt[@]}" update
	logged "$log" "downloading $*" "${apt[@]}" "${verb[@]}" "$@"
)
