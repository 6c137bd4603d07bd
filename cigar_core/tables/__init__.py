"""Reading a user's file as a table: cells, headings, numbers and units."""
