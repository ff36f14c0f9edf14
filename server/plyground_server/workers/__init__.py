"""The processes that search, so that the event loop never does."""
