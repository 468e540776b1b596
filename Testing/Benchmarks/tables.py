"""The results as Markdown tables and a chart. A miss is marked where it stands."""

from jobs import BY_NAME

PEERS = {
    "numpy": "NumPy",
    "numexpr": "numexpr",
    "vtk": "VTK",
    "numba": "Numba",
    "torch": "torch.compile",
    "halide": "Halide",
}
MOST_INTERPRETER_RATIO = 2.5
MOST_EXTRA_MIB = 32


def number(value):
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def against(value, target, is_met):
    if target is None:
        return number(value)
    return f"{number(value)} ({target:g})" if is_met else f"**{number(value)} (misses {target:g})**"


def at_most(value, target):
    return against(value, target, target is None or value <= target)


def table(header, rows):
    return "\n".join(
        "| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]
    )


def speed_up(times, peer, target):
    """No peer may be faster, whether or not there is a target."""
    if peer not in times:
        return ""
    ratio = times[peer] / times["ours"]
    target = target or (1 if ratio < 1 else None)
    return against(ratio, target, ratio >= (target or 0))


def race_tables(results, has_targets):
    ours, peers = [], []
    for name, times in results.items():
        job = BY_NAME[name]
        targets = job.targets if has_targets else {}
        title = f"`{job.title}`" if job.title == job.program else job.title
        interpreter = times.get("interpreter")
        ours.append(
            [
                title,
                number(1000 * times["ours"]),
                number(1000 * times["cold"]),
                at_most(times["ours"] / times["floor"], targets.get("floor")),
                at_most(interpreter / times["ours"], MOST_INTERPRETER_RATIO) if interpreter else "",
                at_most(round(max(times["extra_bytes"], 0) / 2**20, 1), MOST_EXTRA_MIB),
            ]
        )
        peers.append([title, *[speed_up(times, peer, targets.get(peer)) for peer in PEERS]])
    header = [
        "Job",
        "ms",
        "First run, ms",
        "Times the floor",
        "Interpreter, times ours",
        "MiB beyond the outputs",
    ]
    return table(header, ours) + "\n\n" + table(["Times faster than", *PEERS.values()], peers)


def limits_table(rows):
    return table(["Measured", "Value (at most)"], [[w, at_most(v, t)] for w, v, t in rows])


def draw_chart(results, title, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.6), layout="constrained")
    axes = figure.subplots()
    for (peer, label), marker in zip(PEERS.items(), "osD^vP", strict=True):
        rows = [(t[peer] / t["ours"], row) for row, t in enumerate(results.values()) if peer in t]
        if rows:
            axes.scatter(*zip(*rows, strict=True), label=label, marker=marker, s=55, zorder=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xscale="log", xlabel="Peer's time / FieldTensor's time", title=title)
    axes.set_yticks(range(len(results)), [BY_NAME[name].title for name in results])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.invert_yaxis()
    axes.grid(color="0.9")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(path, dpi=100, metadata={"Software": None})
