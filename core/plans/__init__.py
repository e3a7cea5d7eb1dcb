"""Plans: their written form, their executor and their formulas."""
