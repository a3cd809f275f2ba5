"""From fitted models to what to do: the best settings, the next runs, the cheapest threshold."""
