"""Entities and their rules. Pure."""
