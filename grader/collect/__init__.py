"""From a download or the exchange to submitted/."""
