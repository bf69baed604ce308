"""Lets `python -m archivekg` stand for the `archivekg` command."""

from archivekg.cli import main

main()
