"""`workbook watch`: a supervisor, and the warm worker that it keeps running."""
