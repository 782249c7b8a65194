"""Pictures by matplotlib, which is slow to import: only `pictures.chart` loads these, when first asked."""
