"""Reading data files into a Dataset, and reading and writing project files."""
