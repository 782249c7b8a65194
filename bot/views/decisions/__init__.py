"""A decision's own pages: its card, its reasoning, the choice and the chart."""
