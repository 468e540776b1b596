/* field_median, field_percentile, histogram, block and the options need a whole dataset: see
 * ../../statistics. */
{.name = "reductions",
 .text = "sums = {field_sum(U), field_mean(a, n), field_std(a + 100), field_count(x)}\n"
         "squares = {field_var(a + 100), field_rms(x), field_rms(a, n)}\n"
         "ends = {field_min(x), field_max(T), field_min(a, 0), field_count(a, x)}\n"
         "integrals = {integrate(1), integrate(p, a > 0), integrate(ddx(b)^2), volume_mean(p)}\n"
         "centred = (a - field_mean(a)) / field_max(abs(a - field_mean(a)))\n",
 .borders = {EDGE, PERIODIC, EDGE},
 .reduces = true},
