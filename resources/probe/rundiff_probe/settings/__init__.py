"""Reports the settings that a script trains with, and applies those of `--set`."""
