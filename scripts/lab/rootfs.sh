# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guest's root file system. The kernel unpacks cpio archives that follow
# each other, so each part is packed once and a boot just joins them.

GUEST_PACKAGES=(busybox-static libc6 libgcc-s1 libsmartcols1 rt-tests util-linux)
GUEST_CFLAGS=(-O2 -Wall -D_GNU_SOURCE= -pthread)

# rootfs_pack DIR: replaces DIR/root by DIR/root.cpio.
rootfs_pack()
{
	# Other times or inode numbers take the guest other instructions to parse.
	(cd "$1/root" && chmod -R a+rX . && find . -exec touch -h -d @0 {} + &&
		find . -mindepth 1 | sort | cpio --quiet --reproducible -o -H newc -R 0:0) >"$1/root.cpio"
	rm -rf "${1:?}/root"
}

# rootfs_part NAME FUNCTION ARG...: prints the archive, which FUNCTION makes if need be.
rootfs_part()
{
	cached "$CACHE/built/$1" "${@:2}" >&2
	cat "$CACHE/built/$1/root.cpio"
}

# rootfs_build ARCH: prints the whole archive.
rootfs_build()
{
	arch_need "$1"
	rootfs_part "debian-$1-$({ packages_host; declare -p GUEST_PACKAGES; declare -f rootfs_debian; } | digest)" \
		rootfs_debian "$1"
	rootfs_programs "$1" bin
	tools_build "$1"
}

rootfs_debian()
{
	local root=$1/root all=$1/all triplet deb

	triplet=$(dpkg-architecture -a "$(ini arch "$2" debian)" -q DEB_HOST_MULTIARCH 2>/dev/null)
	packages_download "$all" "$(ini arch "$2" debian)" "${GUEST_PACKAGES[@]}"
	# Debian 12's packages have files in /bin and /lib, which Debian 13's have in /usr.
	mkdir -p "$all"/usr/{bin,lib,lib64}
	ln -s usr/{bin,lib,lib64} "$all"
	for deb in "$all"/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x -C "$all" --keep-directory-symlink
	done
	mkdir -p "$root"/{bin,dev,etc,lib/"$triplet",proc,root,sys,tmp}
	cp "$all"/bin/{busybox,chrt,hackbench,lscpu} "$root/bin"
	ln -s busybox "$root/bin/sh"
	cp -L "$all/lib/$triplet"/{ld-linux*,lib{c,dl,gcc_s,m,pthread,rt}.so.?} \
		"$all/usr/lib/$triplet/libsmartcols.so.1" "$root/lib/$triplet"
	# The loader's official path, which differs by architecture.
	(cd "$all/usr" && find lib* -maxdepth 1 -name 'ld-linux*' -exec cp -P --parents -t "$root" {} +)
	rm -rf "$all"
	rootfs_pack "$1"
}

# rootfs_programs ARCH DIR: prints an archive of the programs of scripts/lab/guest/, installed
# in /DIR. Each is NAME.c or NAME/*.c, and takes what it needs from lib/.
rootfs_programs()
{
	local guest=$LAB_ROOT/scripts/lab/guest sources library program key

	sources=("$guest"/lib/*.c "$LAB_ROOT"/selftests/sched_switch/loads.[c])
	library=$CACHE/built/guest-library-$1-$({
		compiler_version "$1"
		digest_files "${sources[@]}" "$guest"/lib/*.h "$LAB_ROOT"/selftests/{ibpb/uapi,sched_switch/*}.[h]
	} | digest)
	for program in "$guest"/*.c "$guest"/*/main.[c]; do
		program=${program%/main.c} program=${program%.c}
		cached "$library" rootfs_library "$1" "${sources[@]}" >&2
		key=$(echo "$2 ${library##*/} $(digest_files "$program".[c] "$program"/*.[ch])" | digest)
		rootfs_part "program-$1-$key" rootfs_compile "$1" "$2" "$program" "$library/guest.a"
	done
}

rootfs_library()
{
	local cross

	cross=$(ini arch "$2" cross)
	(cd "$1" && "${cross}gcc" "${GUEST_CFLAGS[@]}" -c "${@:3}" && "${cross}ar" rcs guest.a ./*.o) ||
		die "building scripts/lab/guest/lib for $2 failed"
}

rootfs_compile()
{
	local name=${4##*/} program status

	program=$1/root/$3/$name
	mkdir -p "${program%/*}"
	"$(ini arch "$2" cross)gcc" "${GUEST_CFLAGS[@]}" -static -s -o "$program" \
		"$4".[c] "$4"/*.c "$5" -lm 2>"$1/errors" || {
		status=$?
		# Only the scenarios that run it need to fail.
		grep -q -e 'error:' -e 'undefined reference' "$1/errors" || (exit $status) ||
			die_with_log "building $name failed" "$1/errors"
		printf '#!/bin/sh\necho "%s does not compile for %s"\nexit 1\n' "$name" "$2" >"$program"
		chmod +x "$program"
	}
	cat "$1/errors" >&"$PROGRESS"
	rootfs_pack "$1"
}

# rootfs_scripts ROOT: init, and each scripts/lab/guest/NAME.sh as /bin/NAME.
rootfs_scripts()
{
	local script name

	install -D "$LAB_ROOT/scripts/lab/guest/init" "$1/init"
	for script in "$LAB_ROOT"/scripts/lab/guest/*.sh; do
		name=${script##*/}
		install -D "$script" "$1/bin/${name%.sh}"
	done
}
