"""`basket run`: job files, and running them unattended."""
