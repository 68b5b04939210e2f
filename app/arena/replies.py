"""What all routes share."""

import json
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response

from .manager import GameManager


def reply(content: Any, status: int = HTTPStatus.OK) -> Response:
    """A JSON response. The content is plain data already, so FastAPI need not validate it."""
    return Response(json.dumps(content), status, media_type="application/json")


def manager_of(request: Request) -> GameManager:
    return request.app.state.manager
