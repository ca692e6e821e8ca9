"""One module for each part of the console. A page is a template and the data that fills it."""
