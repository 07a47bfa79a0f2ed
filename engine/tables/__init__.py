"""Spreadsheets as people save them, and the features that their columns hold."""
