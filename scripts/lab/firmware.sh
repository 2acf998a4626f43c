# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Trusted Firmware-A from Debian's source. QEMU's own PSCI lacks
# ARCH_WORKAROUND_1, so only with this does arm64 have a barrier.

FIRMWARE_KERNEL_BASE=0x60000000
# shellcheck disable=SC2034 # for qemu.sh
FIRMWARE_INITRD_BASE=0x68000000

# Prints the path of the flash image.
firmware_build()
{
	local dir

	dir=$CACHE/built/firmware-$(digest_files "${BASH_SOURCE[0]}")
	cached "$dir" firmware_compile >&2
	echo "$dir/flash.bin"
}

firmware_compile()
{
	local log=$RUN_DIR/firmware.log built=$1/work/source/build/qemu/release flags=()

	# Later releases give this themselves, and link through gcc, which rejects it in this form.
	[ "$(packages_host)" != bookworm ] || flags=(LDFLAGS=--no-warn-rwx-segments)
	packages_download "$1/work" source arm-trusted-firmware
	say "Building Trusted Firmware-A"
	logged "$log" "unpacking Trusted Firmware-A" dpkg-source -x "$1"/work/*.dsc "$1/work/source"
	logged "$log" "building Trusted Firmware-A" make -C "$1/work/source" -j "$(nproc)" \
		CROSS_COMPILE="$(ini arch arm64 cross)" PLAT=qemu QEMU_USE_GIC_DRIVER=QEMU_GICV3 \
		ARM_LINUX_KERNEL_AS_BL33=1 PRELOADED_BL33_BASE=$FIRMWARE_KERNEL_BASE \
		"${flags[@]}" BUILD_STRING=lab all
	fiptool create --tb-fw "$built/bl2.bin" --soc-fw "$built/bl31.bin" "$built/fip.bin"
	cp "$built/bl1.bin" "$1/flash.bin"
	truncate -s 256K "$1/flash.bin"
	cat "$built/fip.bin" >>"$1/flash.bin"
	rm -rf "$1/work"
}
