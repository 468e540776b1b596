"""Times the filter beside the streaming floor and the peers. docs/performance.md has the method."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import scaling
import tables
from contenders import Peer
from jobs import BY_NAME
from races import race

HERE = Path(__file__).resolve().parent
SYSTEM_PYTHON = "/usr/bin/python3"


def parse_settings():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help=argparse.SUPPRESS)
    parser.add_argument(
        "--install-peers",
        action="store_true",
        help="first install VTK, numexpr, Numba and PyTorch under build/",
    )
    parser.add_argument("--jobs", nargs="*", choices=BY_NAME, default=list(BY_NAME))
    parser.add_argument("--peers", nargs="*", choices=tables.PEERS, default=list(tables.PEERS))
    parser.add_argument(
        "--precisions", nargs="+", choices=["float32", "float64"], default=["float32", "float64"]
    )
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "--no-scaling", action="store_true", help="leave out other shapes, fixed costs and ranks"
    )
    settings = parser.parse_args()
    settings.threads = int(os.environ.get("OMP_NUM_THREADS", len(os.sched_getaffinity(0))))
    return settings


def start_peers(settings):
    """Without an environment of their own only NumPy runs: ParaView's VTK may be unoptimised."""
    folder = settings.build / "peers"
    python = folder / "bin/python"
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
    for library in ("OMP", "NUMBA", "NUMEXPR", "OPENBLAS", "MKL"):
        environment[f"{library}_NUM_THREADS"] = str(settings.threads)
    # PyTorch leaves huge pages off unless asked; NumPy and we ask for them.
    environment["THP_MEM_ALLOC_ENABLE"] = "1"
    if settings.install_peers:
        install = [python, "-m", "pip", "install", "--quiet"]
        subprocess.run([SYSTEM_PYTHON, "-m", "venv", folder], check=True, env=environment)
        subprocess.run(
            [*install, "-r", HERE / "peers/requirements.txt"], check=True, env=environment
        )
        subprocess.run([*install, "torch"], check=False, env=environment)
    names = [name for name in settings.peers if python.exists() or name == "numpy"]
    peers = [
        Peer(name, python if python.exists() else SYSTEM_PYTHON, environment) for name in names
    ]
    return [peer for peer in peers if peer.version]


def describe_machine(settings, peers):
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if "model name" in line), "CPU")
    versions = ", ".join(f"{tables.PEERS[peer.name]} {peer.version}" for peer in peers)
    return f"{model}, {settings.threads} threads. Peers: {versions or 'none'}. Targets in brackets."


def main():
    settings = parse_settings()
    output = settings.build / "benchmark"
    # An empty kernel cache makes each first run a cold one.
    shutil.rmtree(output / "cache", ignore_errors=True)
    os.environ["XDG_CACHE_HOME"] = str(output / "cache")
    peers = start_peers(settings)
    with (output / "results.md").open("w") as page:

        def show(text):
            for stream in (sys.stdout, page):
                print(text, end="\n\n", file=stream, flush=True)

        show(describe_machine(settings, peers))
        for dtype in settings.precisions if settings.jobs else []:
            results = {
                name: race(BY_NAME[name], scaling.BASE, dtype, peers, settings)
                for name in settings.jobs
            }
            show(f"### 256^3, {dtype}\n\n" + tables.race_tables(results, dtype == "float32"))
            if peers:
                title = f"256³ {dtype}, {settings.threads} threads"
                tables.draw_chart(results, title, output / f"{dtype}.png")
        for peer in peers:
            peer.close()
        if not settings.no_scaling:
            rows = [row for measure in scaling.MEASUREMENTS for row in measure(settings)]
            show("### Shapes, fixed costs and ranks\n\n" + tables.limits_table(rows))
    print(f"Tables and charts are in {output}")


main()
