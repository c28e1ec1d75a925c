"""Does it still work? The pages for new data and for time, and the steps that they offer."""
