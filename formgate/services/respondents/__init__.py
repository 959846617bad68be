"""What someone who answers a form can do."""
