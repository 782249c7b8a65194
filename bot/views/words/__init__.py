"""Numbers, answers and trail lines, put into words for every other view."""
