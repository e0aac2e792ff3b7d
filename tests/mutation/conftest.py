"""The runner holds no tests, and cannot be imported on Windows."""

collect_ignore_glob = ["*.py"]
