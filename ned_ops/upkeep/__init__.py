"""Looking after a lake: corrections, forgetting, vacuuming and verifying."""
