"""Run Alembic on the connection that `curator.catalog.migrate` hands over."""

from alembic import context

from curator.catalog.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
