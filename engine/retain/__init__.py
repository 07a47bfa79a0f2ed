"""Learns from new cases."""
