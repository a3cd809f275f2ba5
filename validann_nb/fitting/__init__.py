"""Fitted predictors, their cross-validation, and what a method must supply."""
