"""Ways to group mentions into entities."""
