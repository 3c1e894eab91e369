"""Rebuilds the built-in encoder and topic model: python -m topics."""

from topics import distil, fit, golden

distil.main()
golden.main()
fit.main()
