"""Turns web crawls into entities."""
