"""The `terpsi` program."""
