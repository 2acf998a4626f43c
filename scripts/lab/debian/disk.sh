# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The Debian guest's disk: Debian's packages, the files of root/, and one boot to finish it.

DEBIAN_PACKAGES_X86=(systemd-sysv udev dbus libpam-systemd openssh-server cron sudo procps
	postgresql nginx php-fpm php-pgsql redis-server crun jq at dropbear make gcc libc6-dev)
# These are only unpacked, because dpkg would take many minutes under emulation.
DEBIAN_PACKAGES_ARM64=(base-files base-passwd bash coreutils dash findutils grep libc-bin mount sed
	util-linux systemd-sysv openssh-server cron postgresql)

# disk_packages ARCH: prints the path of a tar archive of the root file system.
disk_packages()
{
	local dir variant=minbase packages=${DEBIAN_PACKAGES_X86[*]}

	[ "$1" = x86 ] || variant=extract packages=${DEBIAN_PACKAGES_ARM64[*]}
	dir=$CACHE/built/debian-packages-$1-$(digest <<<"$variant $packages")
	cached "$dir" disk_bootstrap "$1" "$variant" "$packages" >&2
	echo "$dir/root.tar"
}

disk_bootstrap()
{
	local mirrors

	packages_need mmdebstrap
	mirrors=$(packages_mirrors bookworm | sed 's/.*/deb & main/')
	say "Fetching Debian 12 for $2"
	logged "$RUN_DIR/mmdebstrap-$2.log" "making the Debian guest for $2" \
		mmdebstrap --variant="$3" --architectures="$(ini arch "$2" debian)" --include="$4" \
		--skip=check/qemu --dpkgopt=force-unsafe-io bookworm "$1/root.tar" "$mirrors"
}

# disk_build SCENARIO: prints the directory that holds disk.img and the key for ssh.
# The first scenario to ask lends its kernel for the first boot.
disk_build()
{
	local arch archive dir

	arch=$(ini board "$(ini scenario "$1" board)" arch)
	archive=$(disk_packages "$arch")
	dir=$CACHE/built/debian-disk-$arch-$({
		echo "$archive"
		digest_files "$DEBIAN_DIR"/{disk.sh,make-disk.sh,guest/*}
	} | digest)
	cached "$dir" disk_make "$1" "$arch" "$archive" >&2
	echo "$dir"
}

disk_make()
(
	local out=$1 name=$2 arch=$3 archive=$4 log=$RUN_DIR/disk-$3.log

	say "Making the Debian disk for $arch"
	ssh-keygen -q -t ed25519 -N '' -C guest -f "$out/key"
	logged "$log" "making the disk" fakeroot sh "$DEBIAN_DIR/make-disk.sh" "$archive" "$out"
	rm -rf "$out/root"

	mkdir "$RUN_DIR/first-boot-$arch"
	cd "$RUN_DIR/first-boot-$arch" || exit
	ln -s "$out"/{disk.img,key} .
	machine_start "$name"
	logged "$log" "the first boot" machine_run "sh /opt/lab/first-boot-$arch.sh"
	logged "$log" "filling the database" loads_fill "$(machine_port postgresql)"
	[ "$arch" != x86 ] || logged "$log" "making the container" machine_run 'sh /opt/lab/make-bundle.sh'
	machine_stop
)
