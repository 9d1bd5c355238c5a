from typing import Any

HIRING_SECONDS: float
measures: dict[str, Any]

class ForkedError(Exception): ...
