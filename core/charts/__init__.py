"""Charts as descriptions. matplotlib is imported only when one is drawn."""
