"""Filters for half-remembered words, the same in Python, the command, the HTTP API and the page."""
