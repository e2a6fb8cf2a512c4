"""MMOral: its files, how it is asked and graded, and its authors' scorer."""
