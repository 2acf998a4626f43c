#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Configures the services as an administrator would, and adds that administrator and two users.
set -eu

sh /opt/lab/database.sh
ln -sf /opt/lab/site.conf /etc/nginx/sites-enabled/default
printf '%s\n' 'bind 0.0.0.0' 'protected-mode no' >>/etc/redis/redis.conf

for user in admin alice bob; do
	useradd -m -s /bin/bash $user
	install -D -o $user -m 600 /root/.ssh/authorized_keys /home/$user/.ssh/authorized_keys
done
echo 'admin ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/admin
