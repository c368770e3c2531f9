import pytest

from tests.installing.requirements import lowest, required

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15", "3.16"]


@pytest.mark.parametrize(
    ("system", "machine", "with_wheels"),
    [
        ("linux", "x86_64", PYTHONS[:5]),
        ("linux", "aarch64", PYTHONS[:5]),
        ("darwin", "arm64", PYTHONS[:5]),
        ("darwin", "x86_64", PYTHONS[:3]),
        ("win32", "AMD64", PYTHONS[:5]),
        ("win32", "ARM64", PYTHONS[1:4]),
        ("win32", "x86", []),
        ("linux", "armv7l", []),
        ("freebsd14", "amd64", []),
    ],
)
def test_numba_is_required_just_where_it_has_wheels(system, machine, with_wheels):
    for python in PYTHONS:
        names = set(required(sys_platform=system, platform_machine=machine, python_version=python))
        assert ("numba" in names) == (python in with_wheels)
        assert names | {"numba"} == set(required()) | {"numba"}


def test_an_intel_mac_gets_the_last_numba_with_a_wheel_for_it():
    numba = required(sys_platform="darwin", platform_machine="x86_64", python_version="3.13")[
        "numba"
    ]
    assert list(numba.filter(["0.62.1", "0.63.0", "0.68.1"])) == ["0.62.1"]


def test_it_installs_beside_numpy_1():
    assert lowest(required()["numpy"]) == "1.26"
