"""What each view says, whatever lays it out."""
