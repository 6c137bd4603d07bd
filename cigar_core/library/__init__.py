"""The stored things: experiments, studies, memories and plans, and their backups."""
