"""The settings that put our plugins in place of nbgrader's own steps."""

PLUGINS = {
    "GenerateAssignment": {"exporter_class": "grader.plugins.converters.Release"},
    "Autograde": {"exporter_class": "grader.plugins.converters.Grade"},
    "GenerateFeedback": {"exporter_class": "grader.plugins.converters.Feedback"},
    "ExchangeFactory": {
        "collect": "grader.plugins.exchange.Collect",
        "release_feedback": "grader.plugins.exchange.ReleaseFeedback",
    },
    "ExportApp": {"plugin_class": "grader.plugins.export.GradesExport"},
    "ZipCollectApp": {"extractor_plugin": "grader.plugins.zip_collect.RefuseZipCollect"},
}
