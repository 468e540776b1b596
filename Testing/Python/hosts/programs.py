"""Random programs on the arrays of scenes.py, and settings for them."""

from scenes import pick

# S is a scalar, V a vector, K a label; P and Q are arrays of the other association.
ANYWHERE = [
    "S * S + gain",
    "dot(V, V)",
    "coordsX - coordsZ",
    "grad(S)[1]",
    "div(V)",
    "laplacian(S)",
    "cell_size",
    "CONVERT(P + Q[0])",
    "S - field_mean(S)",
    "field_std(S) + field_count(S)",
    "field_max(S, K > 0)",
    "field_mean(S, by: K)",
    "field_mean(S, weight: K)",
    "field_percentile(S, 30)",
    "integrate(S)",
]
ON_GRIDS = [
    "at(S, 1, -2, 1)",
    "field_mean(S, over: xz)",
    "gaussian(S, 0.6)",
    "box_median(S, 1)",
    "spacing[0]",
]
VECTORS = ["curl(V)", "grad(S)", "S * V"]
MISTAKES = ["0 < S < 1", "field_mean(S, K)", "absent", "mag(grad(V))", "P", "normal[2]", "(S"]
NAMES = [
    {"S": ["p", "p", "both"], "V": ["U"], "K": ["k"], "P": ["c"], "Q": ["W"]},
    {"S": ["c", "c", "both"], "V": ["W"], "K": ["m"], "P": ["p"], "Q": ["U"]},
]


def _expand(rng, form, association, scalars, depth):
    text = ""
    for letter in form.replace("CONVERT", ("to_points", "to_cells")[association]):
        if letter in "SV" and depth and rng.random() < 0.5:
            inner = pick(rng, scalars if letter == "S" else VECTORS)
            text += f"({_expand(rng, inner, association, scalars, depth - 1)})"
        else:
            text += pick(rng, NAMES[association].get(letter, [letter]))
    return text


def program(rng, association, scalars):
    """Its outputs may take the place of inputs that have roles."""
    forms = {"a": pick(rng, scalars), pick(rng, ["b", "c", "U"]): pick(rng, scalars + VECTORS)}
    return "\n".join(
        f"{name} = {_expand(rng, form, association, scalars, 2)}" for name, form in forms.items()
    )


def settings(rng, is_grid):
    """As `evaluate` takes them."""
    borders = ["edge"] * 4 + ["periodic", "mirror", "zero", "reflect", "periodic_closed"] * is_grid
    return {
        "cpu_engine": "interpreter",
        "precision": pick(rng, ["auto", "float64"]),
        "border": [pick(rng, borders) for _ in range(3)],
        "derivative_order": pick(rng, [2, 2, 4]),
    }
