"""The parts of a zipped workbook, as both the readers and write-back open them."""
