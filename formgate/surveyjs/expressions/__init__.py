"""SurveyJS's expression language: its syntax, and JavaScript's rules for the values in it."""
