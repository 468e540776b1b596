import shutil

import pytest
from installing import BUILD, HERE, assert_stands_alone, install, run


# The second is all that `cmake -S Kernels` installs.
@pytest.mark.parametrize("build", [BUILD, BUILD / "Kernels"], ids=["project", "kernels"])
def test_a_c_program_builds_against_the_package(build, tmp_path):
    prefix = install(build, tmp_path)
    assert_stands_alone(prefix)
    source = shutil.copytree(HERE / "consumer", tmp_path / "consumer")
    run("cmake", "-S", source, "-B", source / "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", source / "build")
    assert run(source / "build/consumer").split() == ["13", "15", "20"]
    assert str(prefix) in run("ldd", source / "build/consumer")
