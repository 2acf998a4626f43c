# SPDX-License-Identifier: GPL-2.0
# Reads figures, "WINDOW/RUN.key=value", and prints those of each window's median run as
# "WINDOW.key=value", with the fewest and the most barriers of any run. It prints an error if
# the kernel's counter and the plugin differ.

BEGIN { FS = "[/.=]" }

!/^[^=]*\// {
	print
	next
}

{
	value[$1, $2, $3] = $4
	keys[$3]
	if ($2 > runs[$1])
		runs[$1] = $2
}

function check_counter(window, run,	counter, barriers)
{
	if (!((window, run, "counter") in value))
		return
	counter = value[window, run, "counter"]
	barriers = value[window, run, "barriers"]
	# The counter is read just outside the window, so a switch or two may fall between.
	if ((counter - barriers) ^ 2 > 16)
		print "error=" window ": the kernel counted " counter " barriers, the plugin " barriers
}

END {
	for (window in runs) {
		count = runs[window]
		for (run = 1; run <= count; run++) {
			check_counter(window, run)
			barriers = value[window, run, "barriers"]
			for (at = run; at > 1 && value[window, sorted[at - 1], "barriers"] > barriers; at--)
				sorted[at] = sorted[at - 1]
			sorted[at] = run
		}
		median = sorted[int(count / 2) + 1]
		for (key in keys)
			if ((window, median, key) in value)
				print window "." key "=" value[window, median, key]
		print window ".runs=" count
		print window ".fewest=" value[window, sorted[1], "barriers"]
		print window ".most=" value[window, sorted[count], "barriers"]
	}
}
