"""What each type of question can hold, and what it asks of an answer."""
