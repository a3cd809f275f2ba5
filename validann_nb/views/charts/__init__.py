"""Altair charts. Field names are fixed; users' names appear only as values and titles.

Channels are Altair's classes and not dicts or strings, which it would check against its
whole schema.
"""
