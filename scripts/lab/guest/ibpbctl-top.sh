#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: ibpbctl-top NAME COMMAND...
# Runs COMMAND under "ibpbctl top", whose PID it finds in $TOP. Prints the totals as
# figures of NAME, and the barriers from /a to /b for a REASON as NAME.a_b_REASON.
# NAME.a_b has both directions, and NAME.counted is what the kernel counted while COMMAND ran.
# The JSON stays in /tmp/NAME.

total()
{
	awk '{ sum += $1 } END { print sum }' /sys/devices/system/cpu/cpu*/ibpb_barriers
}

name=$1
shift
ibpbctl top --json --interval 3600 --cost 1000 >"/tmp/$name" &
export TOP=$!
until grep -qs sched_switch "/sys/kernel/tracing/instances/ibpbctl-$TOP/set_event" &&
	grep -q 1 "/sys/kernel/tracing/instances/ibpbctl-$TOP/tracing_on"; do
	kill -0 $TOP || exit
	usleep 50000
done

before=$(total)
"$@" || exit
echo "@figure $name counted=$(($(total) - before))"

kill $TOP && wait $TOP && json-check <"/tmp/$name" || exit
cat "/tmp/$name"
tr -d '",{}:/-' <"/tmp/$name" | awk -v name="$name" '
	NF == 2 && $2 ~ /^[0-9.]+$/ { print "@figure", name, $1 "=" $2 }
	$1 == "from" && NF == 10 { print "@figure", name, $2 "_" $4 "_" $6 "=" $8 }
	$1 == "between" && $4 == "barriers" { gsub(/[][]/, ""); print "@figure", name, $2 "_" $3 "=" $5 }
	$1 == "from" && /unknown/ { unknown += $(NF - 2) }
	$1 == "from" && /kernel/ { kernel += $(NF - 2) }
	END { print "@figure", name, "unknown=" unknown + 0, "kernel=" kernel + 0 }'
