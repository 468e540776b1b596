"""Times CuPy and torch.compile, where installed, on the resident jobs of gpu-check.

The jobs with eigenvalues are left out: neither library has a kernel for millions of 3x3 matrices.
"""

import importlib
import statistics
import sys

REPEATS = 11


def derivative(xp, f, axis):
    """Central differences with one-sided edges and unit spacing, as numpy.gradient."""

    def cut(start, stop):
        return f[(slice(None),) * axis + (slice(start, stop),)]

    parts = [cut(1, 2) - cut(0, 1), (cut(2, None) - cut(0, -2)) * 0.5, cut(-1, None) - cut(-2, -1)]
    return xp.concatenate(parts, axis)


def gradient(xp, u):
    return [[derivative(xp, u[..., i], 2 - j) for j in range(3)] for i in range(3)]


def q_of(g):
    return -0.5 * sum(g[i][j] * g[j][i] for i in range(3) for j in range(3))


def magnitude(xp, p, rho, u, s):
    return xp.sqrt(u[..., 0] ** 2 + u[..., 1] ** 2 + u[..., 2] ** 2)


def von_mises(xp, p, rho, u, s):
    normal = sum((s[..., i] - s[..., (i + 1) % 3]) ** 2 for i in range(3))
    return xp.sqrt(0.5 * normal + 3 * sum(s[..., i] ** 2 for i in range(3, 6)))


def entropy(xp, p, rho, u, s):
    return xp.log(p / rho**1.4)


def q_criterion(xp, p, rho, u, s):
    return q_of(gradient(xp, u))


def flow(xp, p, rho, u, s):
    g = gradient(xp, u)
    curl = xp.stack([g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]], -1)
    return q_of(g), curl, g[0][0] + g[1][1] + g[2][2]


def centred(xp, p, rho, u, s):
    return p - p.mean()


def standardised(xp, p, rho, u, s):
    deviations = [f - f.mean() for f in (p, u[..., 0], u[..., 1], u[..., 2])]
    return xp.stack([d / xp.sqrt((d * d).mean()) for d in deviations])


JOBS = {
    "mag(U)": magnitude,
    "von_mises(S)": von_mises,
    "log(p / rho^1.4)": entropy,
    "q_criterion(U)": q_criterion,
    "Q, vorticity, divergence": flow,
    "p - field_mean(p)": centred,
    "p and U standardised": standardised,
}


def shapes(edge):
    cube = (edge,) * 3
    return [cube, cube, (*cube, 3), (*cube, 6)]


def time_cupy(cupy, edge):
    fields = [cupy.random.random(shape, dtype=cupy.float32) + 0.5 for shape in shapes(edge)]
    profiler = importlib.import_module("cupyx.profiler")
    for name, job in JOBS.items():
        result = profiler.benchmark(job, (cupy, *fields), n_repeat=REPEATS, n_warmup=2)
        yield name, 1e3 * statistics.median(result.gpu_times[0])
    fields.clear()
    cupy.get_default_memory_pool().free_all_blocks()


def time_torch(torch, edge):
    fields = [torch.rand(shape, device="cuda") + 0.5 for shape in shapes(edge)]
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    for name, job in JOBS.items():
        compiled = torch.compile(job)
        times = []
        for _ in range(2 + REPEATS):
            start.record()
            compiled(torch, *fields)
            end.record()
            end.synchronize()
            times.append(start.elapsed_time(end))
        yield name, statistics.median(times[2:])


def main(edge):
    for label, module, timer in (
        ("CuPy", "cupy", time_cupy),
        ("torch.compile", "torch", time_torch),
    ):
        try:
            library = importlib.import_module(module)
        except ImportError:
            print(f"{label} is not installed")
            continue
        if not library.cuda.is_available():
            print(f"{label} sees no GPU")
            continue
        print(f"{label} {library.__version__}, resident, medians in ms", flush=True)
        for name, milliseconds in timer(library, edge):
            print(f"{name:26} {milliseconds:9.3f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
