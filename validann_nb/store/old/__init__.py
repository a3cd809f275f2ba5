"""A reader for each earlier format. Each gives the next format's record, and never changes."""
