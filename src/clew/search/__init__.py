"""Runs a whole search: picks walkers, shares tasks among workers, and keeps to the limits."""
