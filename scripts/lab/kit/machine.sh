# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The report's first lines. They hold no host name, serial number or address.

CPU_DIR=/sys/devices/system/cpu

# fact NAME FILE...: the first line of the first file that has one.
fact()
{
	name=$1 value=''
	shift
	for file; do
		[ -n "$value" ] || [ ! -r "$file" ] || read -r value <"$file"
	done
	printf '%-13s%s\n' "$name:" "${value:-(none)}"
}

# One line for each CPU. ARM's have the fields of the MIDR, by which the kernel knows them.
list_cpus()
{
	while IFS=: read -r key value; do
		case $key in
		'model name'*) model=$value ;;
		microcode*) model="$model, microcode$value" ;;
		bugs*) echo "$model" ;;
		'CPU implementer'*) model="implementer$value" ;;
		'CPU variant'*) variant=$value ;;
		'CPU part'*) model="$model, part$value" ;;
		'CPU revision'*) echo "$model, r$((variant))p$((value))" ;;
		esac
	done </proc/cpuinfo
}

count_cpus()
{
	count=0 last='' kinds=''
	while read -r cpu || { cpu='' && [ $count -gt 0 ]; }; do
		if [ $count -gt 0 ] && [ "$cpu" != "$last" ]; then
			kinds="${kinds:+$kinds; }$count x $last" count=0
		fi
		[ -z "$cpu" ] || count=$((count + 1)) last=$cpu
	done
	echo "${kinds:-(unknown)}"
}

boot_options()
(
	set -f
	read -r line </proc/cmdline
	for word in $line; do
		case $word in
		*ibpb=* | *spectre* | mitigations=* | retbleed=* | *pseudo_nmi*) printf ' %s' "$word" ;;
		esac
	done
)

describe_machine()
{
	fact Board /proc/device-tree/model /sys/class/dmi/id/product_name
	printf '%-13s%s\n' CPU: "$(list_cpus | count_cpus)"
	fact Governor $CPU_DIR/cpu0/cpufreq/scaling_governor
	fact Kernel /proc/sys/kernel/osrelease
	series='no, or without its ibpb group'
	[ ! -e $CPU_DIR/cpu0/ibpb_barriers ] || series=yes
	options=$(boot_options)
	printf '%-13s%s\n' Patched: "$series"
	printf '%-12s%s\n' Options: "${options:- (none)}"
	fact spectre_v2 $CPU_DIR/vulnerabilities/spectre_v2
	fact ibpb_mode $CPU_DIR/ibpb_mode
	lazy=0
	[ ! -r $CPU_DIR/irq_masking_lazy ] || read -r lazy <$CPU_DIR/irq_masking_lazy
	if [ "$lazy" = 1 ]; then
		echo "irq_masking: pmr, lazy"
	else
		fact irq_masking $CPU_DIR/irq_masking
	fi
}
