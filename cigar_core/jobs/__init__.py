"""Work that runs outside a page: what it is, who schedules it and where it executes."""
