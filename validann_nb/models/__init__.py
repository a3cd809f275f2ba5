"""The Model, the recipes that fit one, and their cross-validation."""
