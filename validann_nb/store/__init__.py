"""Model files and the database of fits."""
