"""Gates: Great Expectations suites over a stage's output."""
