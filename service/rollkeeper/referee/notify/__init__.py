"""Webhooks: telling other servers, and Discord channels, what a spectator would see."""
