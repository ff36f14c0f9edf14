"""Several servers on one database, acting as one."""
