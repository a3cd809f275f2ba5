"""Layers of a map: reading them at sites, and predicting every cell."""
