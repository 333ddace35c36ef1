"""Turn labeled predictions into a report that explains itself.

report = reportgen.evaluate("predictions.csv")
report.save("review.pdf")
"""

from reportgen.api import compare, evaluate, from_record, runs, worksheets
from reportgen.errors import ReportgenError
from reportgen.report import ComparisonReport, Report, RunsReport
from reportgen.sheets import Worksheets
from reportgen.version import VERSION as __version__

__all__ = [
    "ComparisonReport",
    "Report",
    "ReportgenError",
    "RunsReport",
    "Worksheets",
    "__version__",
    "compare",
    "evaluate",
    "from_record",
    "runs",
    "worksheets",
]
