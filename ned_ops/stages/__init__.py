"""One module per stage: the one layer that joins the lake and the algorithms."""
