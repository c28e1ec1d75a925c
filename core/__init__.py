"""Everything Fourfold computes and says, with no window."""

__version__ = "0.1.0"
