"""A container's limit counts, as Linux's control groups state it."""

from types import SimpleNamespace

import pytest

from certify.runtime import memory

MACHINE = 10_000


def second(folder, limit, used, cached=0):
    stat = f"anon 1\ninactive_file {cached}\n"
    return {f"{folder}memory.max": limit, f"{folder}memory.current": used, f"{folder}memory.stat": stat}


FIRST = {
    "memory/memory.limit_in_bytes": 500,
    "memory/memory.usage_in_bytes": 200,
    "memory/memory.stat": "total_inactive_file 50\n",
}


@pytest.mark.parametrize(
    ("membership", "files", "left"),
    [
        (None, {}, MACHINE),
        ("0::/\n", second("", "max", 300), MACHINE),
        ("0::/\n", second("", 1000, 300, 100), 800),
        ("0::/jobs/7\n", second("jobs/", 900, 600) | second("jobs/7/", 1000, 300), 300),
        ("5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/\n", FIRST, 350),
    ],
)
def test_the_tightest_limit_counts(membership, files, left, tmp_path, monkeypatch):
    for name, content in (files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(content))
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=MACHINE))
    assert memory.available() == left
