"""One evaluator for every system: queries in, per-query results out, then rows, tables and reports."""
