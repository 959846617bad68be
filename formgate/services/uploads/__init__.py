"""Files that respondents attach, and that members bring for an import."""
