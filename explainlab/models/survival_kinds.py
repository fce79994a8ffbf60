"""The kinds of model that learn from time to event."""

from collections.abc import Mapping

from explainlab.models.knobs import Kind

SURVIVAL_KINDS: Mapping[str, Kind] = {}
