"""The catalog: all SQL is here, and callers get records."""

from sqlalchemy import Connection as Transaction

__all__ = ["Transaction"]
