"""The ASGI app, its settings and the command line: the only place that wires things up."""
