"""The parts of the HTML report: its markup helpers, its chart, and its template, style and script."""
