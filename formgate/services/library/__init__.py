"""What a tenant's forms share: folders, templates, themes, question types and data lists."""
