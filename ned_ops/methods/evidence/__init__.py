"""The method of Kalmar and Freitag (2009), sections 2 and 3."""
