"""Statistics of observations and predictions, whatever model made them."""
