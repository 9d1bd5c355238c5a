from typing import Any

measures: dict[str, Any]
