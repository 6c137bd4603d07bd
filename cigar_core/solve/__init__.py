"""Users' own recurring problems: job shops and tours with names."""
