#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs in a copy of the Debian guest, and makes a server of it that boots by
# itself: with GRUB, an initramfs and Debian's kernel, from /var/tmp/*.deb.
set -eu

rm -r /usr/bin/ibpbctl /usr/src/ibpbctl /usr/lib/systemd/system/ibpb*.service
systemctl disable --now postgresql php8.2-fpm redis-server dropbear
systemctl enable systemd-networkd
printf '%s\n' '[Match]' Name=eth0 '[Network]' Address=10.0.2.15/24 >/etc/systemd/network/eth0.network
echo '/dev/vda / ext4 defaults 0 0' >/etc/fstab
echo 'APT::Get::Assume-Yes "true";' >/etc/apt/apt.conf.d/yes

mkdir -p /etc/default/grub.d /etc/initramfs-tools/conf.d /usr/share/initramfs-tools/modules.d
cat >/etc/default/grub.d/10-lab.cfg <<EOF
GRUB_TIMEOUT=0
GRUB_TERMINAL=serial
GRUB_CMDLINE_LINUX="console=ttyS0 net.ifnames=0 no_timer_check panic=-1"
GRUB_CMDLINE_LINUX_DEFAULT=
EOF
# A whole initramfs would take minutes to pack.
printf '%s\n' MODULES=list COMPRESSLEVEL=1 >/etc/initramfs-tools/conf.d/lab
printf '%s\n' virtio_pci virtio_blk ext4 >/usr/share/initramfs-tools/modules.d/lab

DEBIAN_FRONTEND=noninteractive apt-get install /var/tmp/*.deb
# The disk has no partitions, so GRUB must find its own code by a list of blocks.
grub-install --force /dev/vda
update-grub
