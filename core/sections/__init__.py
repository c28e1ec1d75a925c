"""One function for each topic, from an Evaluation to the blocks that windows and reports show."""
