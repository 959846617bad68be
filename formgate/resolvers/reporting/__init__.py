"""These fields answer FEATURE_DISABLED while the reporting module is switched off."""
