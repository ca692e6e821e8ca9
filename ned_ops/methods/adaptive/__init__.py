"""The default method: a learned model merges clusters in rounds and decides when to stop."""
