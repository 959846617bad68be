"""Tables, repositories, units of work and migrations. All SQL is here."""
