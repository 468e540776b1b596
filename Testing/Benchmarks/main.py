"""Times the filter beside the streaming floor and the peers. docs/performance.md has the method."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import suite
import tables
from jobs import BY_NAME

HERE = Path(__file__).resolve().parent
SYSTEM_PYTHON = "/usr/bin/python3"


def parse_settings():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help=argparse.SUPPRESS)
    parser.add_argument(
        "--install-peers",
        action="store_true",
        help="first install peers/requirements.txt and PyTorch under build/",
    )
    parser.add_argument(
        "--suites",
        nargs="*",
        choices=suite.NAMES,
        help="run only these suites; or none, and the rest",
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


def peers_environment(settings):
    inherited = suite.environment_without_mpi()
    environment = {k: v for k, v in inherited.items() if not k.startswith("PYTHON")}
    for library in ("OMP", "HL", "NUMBA", "NUMEXPR", "OPENBLAS", "MKL"):
        environment[f"{library}_NUM_THREADS"] = str(settings.threads)
    # PyTorch leaves huge pages off unless asked; NumPy and we ask for them.
    environment["THP_MEM_ALLOC_ENABLE"] = "1"
    return environment


def install_peers(folder, environment):
    install = [folder / "bin/python", "-m", "pip", "install", "--quiet"]
    subprocess.run([SYSTEM_PYTHON, "-m", "venv", folder], check=True, env=environment)
    subprocess.run([*install, "-r", HERE / "peers/requirements.txt"], check=True, env=environment)
    subprocess.run([*install, "torch"], check=False, env=environment)


def start_peers(settings):
    """Without an environment of their own only NumPy runs: ParaView's VTK may be unoptimised."""
    from contenders import Peer

    names = [name for name in settings.peers if settings.has_peers or name == "numpy"]
    peers = [Peer(name, settings.python, peers_environment(settings)) for name in names]
    return [peer for peer in peers if peer.version]


def describe_machine(settings, peers):
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if "model name" in line), "CPU")
    versions = ", ".join(f"{tables.PEERS[peer.name]} {peer.version}" for peer in peers)
    return f"{model}, {settings.threads} threads. Peers: {versions or 'none'}. Targets in brackets."


def run_jobs(settings, output, show):
    # These need ParaView, which most suites do not.
    import scaling
    from races import race

    peers = start_peers(settings)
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


def run_suite(name, settings):
    if suite.runs_in_paraview(name):
        python, environment = "pvpython", suite.environment_without_mpi()
    else:
        python, environment = settings.python, peers_environment(settings)
    paths = [HERE, settings.build / "python", environment.get("PYTHONPATH")]
    environment["PYTHONPATH"] = os.pathsep.join(str(path) for path in paths if path)
    environment["FIELDTENSOR_BUILD"] = str(settings.build)
    command = [python, "-c", f"import suite; suite.show({name!r})"]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)


def main():
    settings = parse_settings()
    output = settings.build / "benchmark"
    output.mkdir(exist_ok=True)
    # An empty kernel cache makes each first run a cold one.
    shutil.rmtree(output / "cache", ignore_errors=True)
    os.environ["XDG_CACHE_HOME"] = str(output / "cache")
    # Peers get fresh outputs too. The playback suite measures the other case.
    os.environ["FIELDTENSOR_REUSE_MIB"] = "0"
    if settings.install_peers:
        install_peers(settings.build / "peers", peers_environment(settings))
    python = settings.build / "peers/bin/python"
    settings.has_peers = python.exists()
    settings.python = python if settings.has_peers else SYSTEM_PYTHON
    failed = []
    with (output / "results.md").open("w") as page:

        def show(text):
            for stream in (sys.stdout, page):
                print(text, end="\n\n", file=stream, flush=True)

        if not settings.suites:
            run_jobs(settings, output, show)
        for name in suite.NAMES if settings.suites is None else settings.suites:
            ran = run_suite(name, settings)
            show(ran.stdout.strip())
            failed += [name] if ran.returncode else []
    print(f"Tables and charts are in {output}")
    if failed:
        raise SystemExit(f"These suites failed: {', '.join(failed)}")


main()
