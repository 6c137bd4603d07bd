"""The History page under the address of its Case base tab."""

from pages.views.history import tabs

tabs.show("Case base")
