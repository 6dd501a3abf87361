"""`basket judge`: verdicts and figures for rules that the user brings."""
