"""Trains the clickbait and child-directed models of internal/adrisk."""
