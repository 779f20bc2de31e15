"""The course's tables as files, for the units that open them with pandas."""

from pathlib import Path

import pandas as pd


def csv_path(name: str) -> Path:
    """Where a table's CSV file is, whichever folder the notebook runs in."""
    return Path(__file__).with_name(f"{name}.csv")


def read_table(name: str) -> pd.DataFrame:
    return pd.read_csv(csv_path(name))
