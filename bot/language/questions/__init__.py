"""New questions: their titles, kinds, options and deadlines."""
