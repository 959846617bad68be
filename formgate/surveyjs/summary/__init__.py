"""Sums up flat rows, a batch at a time, in memory that doesn't grow with them."""
