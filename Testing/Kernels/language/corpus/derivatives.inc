#define STENCILS \
    "first = {grad(a), div(p * U), ddx(x), ddy(n), ddz(ddx(a))}\n" \
    "second = {laplacian(a), hessian(a * b)}\n" \
    "shifted = {at(U, 1), at(a + 1, -2, 1), at(x, 0, 3, -1), at(a, 70, -50, 40), at(1, 1)}\n" \
    "gathered = {read(a, 9 * b), read(U, x, indexY - 1)[1], read(a + b, 5 * a, 4 * b, n)}\n" \
    "nested = {div(grad(a)), at(at(b, 1), 0, -1), ddx(read(a, indexX + b))}\n"

{.name = "flow",
 .text = "Q = q_criterion(U); L2 = lambda2(U); vorticity = curl(U)\n"
         "others = {strain_rate(V), helicity(U), enstrophy(U), div(G)}\n"},
{.name = "stored gradient", .text = "{vorticity(G), vorticity(U), q_criterion(G), strain_rate(G)}"},
{.name = "interpolation", .text = "sample(a, U + spacing)", .borders = {ZERO, EDGE, PERIODIC}},
{.name = "swirl", .text = "swirl(U)", .uses_library = true},
{.name = "edge borders", .text = STENCILS, .borders = {EDGE, EDGE, EDGE}},
{.name = "mixed borders 1", .text = STENCILS, .borders = {PERIODIC, MIRROR, ZERO}},
{.name = "mixed borders 2", .text = STENCILS, .borders = {MIRROR, ZERO, PERIODIC}},
{.name = "mixed borders 3", .text = STENCILS, .borders = {ZERO, PERIODIC, MIRROR}},
