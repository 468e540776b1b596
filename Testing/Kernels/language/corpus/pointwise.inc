{.name = "operators",
 .text = "arithmetic = {a + x, a - x, a * x, a / x, -x, +a, x^2, a**3, a^-2, x^0, n - T[1]}\n"
         "compared = {a < x, x <= 0, a > b, x >= a, x == x, n = 2, x != x, n <> 1}\n"
         "logic = {x & n, x && 0, a and n, x | n, 0 || n, n or 0, !x, not(n)}\n"
         "chosen = {x ? a : b, if(a > 0, U, V), where(U > V, U, x), n ? 1 / n : 0}\n"
         "picked = {U[n], U[x], G[n, 1], S[n - 1, a + 1], G[n, :], T[1:4], S_XZ, W_1}\n"
         "named = {pi, inf, nan, true, false, iHat + 2 * jHat - kHat, time * gain + a}\n"
         "placed = {coords, coordsX * coordsY - coordsZ, indexX, indexY, indexZ}\n"},
{.name = "exact functions",
 .text = "rounded = {abs(x), sign(x), sgn(a), ceil(x), floor(x), round(x), round(n / 2)}\n"
         "parts = {trunc(x), frac(x), roundn(a, 2), sqrt(x), deg2rad(a), rad2deg(a)}\n"
         "classes = {isnan(x), isinf(x), isfinite(x)}\n"
         "ranges = {clamp(-1, x, b), clip(x, -1, 1), inrange(a, x, b)}\n"
         "folds = {min(a, x), max(x, a, b), min(U), max(T), sum(T), avg(U), mul(a, b, x)}\n"
         "safe = {sq(x), safe_inv(x), safe_div(a, n), signed_sqrt(x), cos_ratio(p, n, a)}\n"
         "vectors = {dot(U, V), cross(U, V), mag(U), norm(U), cosine(U, V), stack(a, W)}\n"},
{.name = "library functions",
 .text = "powers = {x % a, mod(a, p), cbrt(x), root(p, n), hypot(a, x), pow(p, a), x^a}\n"
         "logs = {exp(x), expm1(x), ln(p), log(x), log2(x), log10(x), logn(p, 3), log1p(x)}\n"
         "circular = {sin(x), cos(x), tan(x), cot(p), sec(p), csc(p), sinc(x)}\n"
         "inverted = {asin(x), acos(x), atan(x), atan2(x, a), polar_angle(4, a / 2)}\n"
         "hyperbolic = {sinh(x), cosh(x), tanh(x), asinh(x), acosh(x), atanh(x)}\n"
         "others = {erf(x), erfc(x), ncdf(a), angle(U, V)}\n",
 .uses_library = true},
{.name = "matrices",
 .text =
     "let A = reshape({W, a, b}, 2, 2)\n"
     "def size(M) = frobenius(dev(M))\n"
     "products = {G @ U, V @ S, trace(G @ S), (transpose(G) @ G)[3], outer(U, V)[1, 2]}\n"
     "numbers = {det(G), det(A), ddot(S, G), size(S), size(A), cofactor(G, 0, 1)}\n"
     "inverses = {inverse(S), inverse(A), solve(G, U)}\n"
     "parts = {sym(G), skew(G)[0, :], diag(G), (diag(U) + identity())[0:3]}\n"
     "turned = rotate(S, rows(U, V, cross(U, V)))\n"
     "orders = from_voigt(S) + from_voigt_strain(S) - from_upper(S) * from_lower(S)\n"
     "solids = {von_mises(symmetric(flatten(S))), invariants(G), fractional_anisotropy(S)}\n"},
{.name = "classes",
 .text = "order = {argmax(G), argmin({x, a, 0}), sort({x, U, x})}\n"
         "bytes = uint8(100 * {x, a}); whole = int32(x)\n"
         "odds = {sigmoid(x), softmax(S)}\n",
 .uses_library = true},
{.name = "eigenvalues",
 .text = "values = {eigenvalues(S), tresca(S), eigenvalues(diag({a, x, b}))}\n"},
{.name = "spectra",
 .text = "let P = transpose(S) @ S + identity()\n"
         "vectors = eigenvectors(P)\n"
         "functions = sqrtm(P) + logm(P) + expm(sym(reshape({W, a, b}, 2, 2)))[0]\n",
 .uses_library = true},
