"""The world outside the database: file storage and file formats."""
