#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# make-disk.sh ARCHIVE DIR, under fakeroot: writes DIR/disk.img, in which DIR/key
# is both the host key and the key to the root account.
set -eu

root=$2/root
mkdir "$root"
tar -xpf "$1" -C "$root" --numeric-owner
mkdir -p "$root/opt"
cp -r "$(dirname "$0")/guest" "$root/opt/lab"
cd "$root"
chmod -R a+rX opt
install -D -m 600 ../key etc/ssh/ssh_host_ed25519_key
install -D -m 644 ../key.pub etc/ssh/ssh_host_ed25519_key.pub
install -D -m 600 ../key.pub root/.ssh/authorized_keys
echo guest >etc/hostname
echo '127.0.0.1 localhost guest' >etc/hosts
: >etc/resolv.conf
# sshd has port 22.
[ ! -e etc/default/dropbear ] || echo DROPBEAR_PORT=127.0.0.1:2222 >etc/default/dropbear

# Where the packages are only unpacked: enough for sshd to start.
if [ ! -e etc/passwd ]; then
	cp usr/share/base-passwd/passwd.master etc/passwd
	cp usr/share/base-passwd/group.master etc/group
	echo 'sshd:*:100:65534::/run/sshd:/bin/false' >>etc/passwd
	: >etc/ssh/sshd_config
	: >etc/machine-id
	rmdir var/run
	ln -s /run var/run
	mkdir -p etc/systemd/system/multi-user.target.wants
	ln -s /lib/systemd/system/ssh.service etc/systemd/system/multi-user.target.wants
fi
/sbin/mke2fs -q -t ext4 -E lazy_itable_init=0 -d . ../disk.img 2G
