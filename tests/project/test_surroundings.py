"""Proxies, database URLs and files that real machines have."""

import re
from contextlib import closing

import psycopg
import pytest

from plyground_server.store.access.database import Database
from tests.daemons import free_port
from tests.processes import plyground


@pytest.mark.parametrize("command", ["lobby", "history"])
def test_a_socks_proxy_gives_a_sentence(cli, monkeypatch, command):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"socks5h://127.0.0.1:{free_port()}")
    ran = cli(command, "--server", "http://games.invalid")
    assert (ran.code, "names a SOCKS proxy" in ran.err, ran.err.count("\n")) == (1, True, 1)


def test_a_url_with_several_hosts_uses_the_one_that_answers(postgres):
    url = re.sub("@", f"@127.0.0.1:{free_port()},", postgres.new_database())
    with closing(Database(url, creating=True)) as database, database.reader.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM matches").scalar() == 0


def test_an_extensions_tables_do_not_make_a_schema_someone_elses(postgres):
    with psycopg.connect(url := postgres.new_database(), autocommit=True) as connection:
        connection.execute(
            "CREATE TABLE spatial_ref_sys (srid int); ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys"
        )
    with closing(Database(url, creating=True)) as database, database.reader.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM matches").scalar() == 0


@pytest.mark.parametrize("line", ["pairs = " + "9" * 5000, "k." * 400_000 + "k = 1"], ids=["integer", "key"])
def test_a_monstrous_toml_value_is_refused(cli, tmp_path, line):
    (tmp_path / "cup.toml").write_text(f'game = "connect-four"\n{line}\n')
    ran = cli("ladder", tmp_path / "cup.toml")
    assert (ran.code, "2,000" in ran.err, len(ran.err) < 300) == (2, True, True)


def test_a_batch_line_with_spaces_between_its_moves_is_read_whole():
    ran = plyground("solve", "tic-tac-toe", "-", stdin="5 1 9 3\n5193 0\n")
    assert ran.stdout == "5193 0\n" * 2
