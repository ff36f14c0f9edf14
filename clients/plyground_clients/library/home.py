"""The user's data folder, which holds the default database and their tokens."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("PLYGROUND_HOME") or user_data_path("plyground", appauthor=False)).expanduser()
