"""Every feature through the API, the command line and the page, at two sizes."""
