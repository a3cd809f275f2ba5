"""The rules behind the findings. Each asks for a large effect that is unlikely to be chance."""
