"""The example notebooks, which `validann-nb lab` copies."""
