"""Writes answers and highlights into a workbook by patching its zip, so that the rest stays as it is."""
