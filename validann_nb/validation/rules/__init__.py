"""The rules behind the findings. Each asks for an effect that is both large and unlikely to be chance."""
