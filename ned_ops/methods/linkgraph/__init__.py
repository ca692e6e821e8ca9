"""The method of Sarmento, Kehlenbeck, Oliveira and Ungar (2009), sections 3, 4 and 6."""
