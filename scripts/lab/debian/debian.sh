# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The library of the Debian guest (docs/services.md). Source it after lab.sh.

DEBIAN_DIR=$LAB_ROOT/scripts/lab/debian

for part in disk machine guide loads host; do
	# shellcheck source=/dev/null
	. "$DEBIAN_DIR/$part.sh"
done
unset part

# debian_open SCENARIO: boots it from a fresh disk, and changes to its directory.
debian_open()
{
	local arch disk

	scenario_open "$1"
	arch=$(ini board "$(ini scenario "$1" board)" arch)
	packages_need e2fsprogs fakeroot openssh-client
	loads_need
	disk=$(disk_build "$1")
	mkdir "$RUN_DIR/$1"
	cd "$RUN_DIR/$1" || exit
	ln -s "$disk/key" .
	cp "$disk/disk.img" .
	debian_programs "$arch"
	say "Booting $1"
	machine_start "$1"
	tar -c -C root --owner 0 --group 0 usr | machine_run 'tar -x -m -C / --no-overwrite-dir'
	rm -rf root
}

debian_close()
{
	machine_stop
	rm disk.img
}

# debian_programs ARCH: puts count-window, the jobs, ibpbctl and its directory of the tree into root/.
debian_programs()
{
	local guest=$LAB_ROOT/scripts/lab/guest

	arch_need "$1"
	mkdir -p root/usr/src
	install -D -t root/usr/lib/lab "$DEBIAN_DIR"/jobs/*
	cp -r "$PATCHED_TREE/files/tools/ibpbctl" root/usr/src
	rootfs_part "ibpbctl-$1-$(tree_digest "$PATCHED_TREE" '^tools/ibpbctl/|/uapi/')" \
		tools_ibpbctl "$1" | cpio --quiet -i -d -D root/usr
	"$(ini arch "$1" cross)gcc" "${GUEST_CFLAGS[@]}" -static -s -o root/usr/bin/count-window \
		"$guest"/{count-window,lib/measure}.c
}
