"""Sums up flat rows, a batch at a time, and keeps only their numbers, for the medians."""
