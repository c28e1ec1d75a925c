"""The report dialog."""

from gui.dialogs.report.dialog import ReportDialog

__all__ = ["ReportDialog"]
