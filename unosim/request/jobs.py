"""The name by which the environments and reports ask for notices."""

from unosim.request.arguments import idle_notices as idle_notices
