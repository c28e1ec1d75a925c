"""Blocks rendered as text, HTML, PDF, Word and Excel; results as JSON; cases as a spreadsheet."""
