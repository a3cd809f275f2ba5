"""What each command of validann-nb does."""
