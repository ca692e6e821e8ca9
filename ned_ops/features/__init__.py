"""Contexts to compact signatures."""
