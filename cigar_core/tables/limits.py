"""The most that a user's file may hold."""

MAX_FILE_MB = 25
MAX_LINES = 2**20  # of text: as many as a spreadsheet has rows
MAX_ROWS = 20_000  # of data
MAX_PAIRS = 400_000  # of an operation and a machine, or of two families
MAX_SQUARE = 2_000  # rows of a table that has as many columns
MAX_NUMBER = 1e11  # sums of whole numbers this large stay exact
FIRST_YEAR, LAST_YEAR = 1900, 2200
