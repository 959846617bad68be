"""What SurveyJS definitions and answers mean. Pure, and usable as a library."""
