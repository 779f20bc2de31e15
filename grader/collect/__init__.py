"""From a download or the exchange to submitted/."""

RECEIPT_FILE = ".receipt.json"
