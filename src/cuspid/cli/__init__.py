"""The command line. Each command imports its machinery when it runs."""
