"""Background work: the job runner, the outbox relay and live updates. Knows no feature."""
