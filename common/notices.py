"""Saying that something slow has begun. The command line prints these, and a program may."""

import logging

LOGGER = logging.getLogger("ludogen.notices")


def notify(message: str) -> None:
    LOGGER.info(message)
