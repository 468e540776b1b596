import json
import shutil

from installing import BUILD, HERE, SOURCE, assert_stands_alone, install, run, unpack_archive


def check_main_job(prefix, folder, command, *arguments, **variables):
    assert_stands_alone(prefix)
    output = run(
        command,
        "--disable-registry",
        shutil.copy(HERE / "main_job.py", folder),
        prefix / "share/fieldtensor/knot.vti",
        *arguments,
        cwd=folder,
        PYTHONPATH=prefix / "lib/python",
        XDG_CACHE_HOME=folder / "cache",
        **variables,
    )
    outcome = json.loads(output.splitlines()[-1])
    report = outcome["report"]
    assert (report["error"], report["engine"], report["fallback"]) == (None, "compiled", None)
    assert [output["name"] for output in report["outputs"]] == ["Q", "L2", "Features"]
    assert outcome["deviation"] < 1e-5
    files = outcome["files"]
    assert f"{prefix}/lib/plugins/FieldTensor/FieldTensor.so" in files
    assert [name for name in files if name.startswith((f"{SOURCE}/", f"{BUILD}/"))] == []


def test_a_moved_installation_loads_from_the_plugin_path(tmp_path):
    prefix = install(BUILD, tmp_path)
    check_main_job(prefix, tmp_path, "pvpython", PV_PLUGIN_PATH=prefix / "lib/plugins")


def test_the_archive_loads_by_file_name(tmp_path):
    prefix = unpack_archive(tmp_path)
    check_main_job(prefix, tmp_path, "pvbatch", prefix / "lib/plugins/FieldTensor/FieldTensor.so")
