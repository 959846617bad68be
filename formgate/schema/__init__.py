"""GraphQL types, the context of one operation, and its loaders."""
