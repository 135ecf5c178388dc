"""Reads a page's Markdown, alike for the site and for paper."""
