"""Trains the entity and sentiment models of internal/textual."""
