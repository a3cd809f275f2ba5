"""Batched training of one-hidden-layer networks: arrays only, no tables and no names."""
