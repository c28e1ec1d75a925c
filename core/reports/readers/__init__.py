"""Each reader's arrangement of the same findings."""
