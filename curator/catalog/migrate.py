"""Create and upgrade the catalog, always through Alembic."""

from pathlib import Path

from curator.catalog.engine import Catalog, damaged
from curator.errors import CuratorError
from curator.files import shipped_folder

HEAD = "0010"  # known here so that opening a current catalog need not import Alembic


def upgrade(catalog: Catalog) -> None:
    """Run the missing migrations in one transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(shipped_folder("migrations")).replace("%", "%%"))
    with catalog.migrating() as db:
        config.attributes["connection"] = db
        command.upgrade(config, "head")
        if db.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise damaged(catalog.path)


def bring_up_to_date(catalog: Catalog, backups: Path) -> None:
    """Upgrade an older catalog after backing it up, and refuse a newer one."""
    with catalog.reading() as db:
        versioned = db.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first()
        revision = versioned and db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if not revision:
        raise damaged(catalog.path)
    if revision > HEAD:
        raise CuratorError(
            f"The catalog {catalog.path} is in format {revision}, from a newer version; this one reads {HEAD}.",
            "Upgrade asmr-curator. The catalog is unchanged.",
        )
    if revision < HEAD:
        catalog.copy_to(backups / f"catalog-format-{revision}.db")
        upgrade(catalog)
