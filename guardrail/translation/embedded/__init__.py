"""A translator that needs no model, and reads only what it can account for word by word."""
