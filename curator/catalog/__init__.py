"""The SQLite catalog: engine, schema, and reads and writes for each noun."""
