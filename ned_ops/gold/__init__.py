"""The gold standard that Wikipedia's links give: Sarmento and others, section 5.1."""
