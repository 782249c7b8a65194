"""A report on a period, as one web page that needs nothing else."""
