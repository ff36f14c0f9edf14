"""A Dask cluster in place of local workers. Dask plays a match again if its worker dies."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from plyground_games import BadInput

_CONNECT_S = 15


@contextmanager
def cluster_at(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield an executor on the cluster, and the number of matches that it can play at once."""
    try:
        from distributed import Client
    except ImportError:
        raise BadInput(
            '--scheduler needs Dask. In a clone, run: .venv/bin/pip install -e ".[dask]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
    for name in (
        "distributed",
        "distributed.client",
        "tornado.application",
    ):  # They log each lost connection.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    with client:
        try:
            yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise ConnectionError(
                f"Lost the Dask scheduler at {address}. "
                "What was played is stored, and the same command goes on from there."
            ) from None
