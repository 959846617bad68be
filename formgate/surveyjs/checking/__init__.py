"""Compiles a definition once, then judges answers by it as the browser would."""
