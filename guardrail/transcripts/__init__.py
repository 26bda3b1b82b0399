"""Conversations from the files that people export: one small reader for each shape."""
