"""`nbgrader zip_collect`, which would replace submissions and keep no copy."""

from nbgrader.plugins import ExtractorPlugin


class RefuseZipCollect(ExtractorPlugin):
    def __init__(self, **settings: object) -> None:
        raise SystemExit(
            "Collect a download with `workbook collect UNIT ZIP`, which loses no work."
        )
