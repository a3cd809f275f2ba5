"""Charts and sections, and their layout as text or HTML."""
