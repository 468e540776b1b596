#define FILTERS \
    "smooth = {gaussian(W, 0.4), box_mean(a * n, {2, 1, 3}), convolve(b, {1, -2, 3}, over: z)}\n" \
    "ranked = {box_median(a, 1), dilate(x, {5, 0, 1}), erode(dilate(n, 1), 1)}\n"

{.name = "filters 1", .text = FILTERS, .borders = {EDGE, ZERO, MIRROR}, .reduces = true},
{.name = "filters 2", .text = FILTERS, .borders = {ZERO, PERIODIC, EDGE}, .reduces = true},
