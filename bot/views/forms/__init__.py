"""The Block Kit of modals."""
