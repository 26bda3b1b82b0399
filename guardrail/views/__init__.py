"""A finding as the terminal, the review page and the report show it."""
