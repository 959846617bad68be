"""Callers, permissions, tokens and passwords. No SQL."""
