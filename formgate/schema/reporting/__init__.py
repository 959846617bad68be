"""The reporting module's types. They stay in the schema while it is switched off."""
