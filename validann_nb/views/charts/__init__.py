"""Altair charts. Field names are fixed; users' names appear only as values and titles."""
