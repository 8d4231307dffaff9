"""Read tables as people and spreadsheets save them, and write tables that are safe to open."""

from curator.tables.reading import SUFFIXES, Row, read_table
from curator.tables.writing import as_text, write_csv

__all__ = ["SUFFIXES", "Row", "as_text", "read_table", "write_csv"]
