/* at_step, ddt, time_mean, time_std, time_min, time_max and time_integral need a dataset with steps,
 * which one piece is not. Their arguments are programs like any other. */
