"""What a replica counts, for Prometheus. Every label takes its values from a list fixed in the code."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

REQUESTS = Counter(
    "rollkeeper_requests", "HTTP requests and WebSockets that have ended.", ("route", "method", "status")
)
LATENCY = Histogram(
    "rollkeeper_request_seconds",
    "The time from a request's headers to the start of its reply.",
    ("route",),
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
REFUSALS = Counter("rollkeeper_refusals", "Refusals sent, through any door.", ("code",))
ENTRIES = Counter("rollkeeper_entries", "Ledger entries stored, by their command.", ("command",))
APPENDS = Counter("rollkeeper_appends", "Attempts to append that Redis answered.", ("outcome",))
DELIVERIES = Counter("rollkeeper_deliveries", "Attempts to deliver to a webhook.", ("outcome",))
FOLLOWERS = Gauge("rollkeeper_followers", "Open subscriptions.")
STORE_FULL = Gauge("rollkeeper_store_full", "1 if Redis was full when /readyz was last asked.")
LOG_LINES_DROPPED = Counter("rollkeeper_log_lines_dropped", "Lines lost because nothing was reading the log.")
