"""How things are written for people: sentences, colours, charts, spreadsheets and whole files."""
