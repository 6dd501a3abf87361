"""Verdicts, substitutes and money for rules."""
