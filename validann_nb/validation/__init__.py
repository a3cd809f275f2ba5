"""Judging a model: its errors, its structure, and the findings that follow."""
