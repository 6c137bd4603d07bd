"""The History page."""

from pages.views.history import tabs

tabs.show()
