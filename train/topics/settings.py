"""The scalars of the model. They were chosen on the study half of the dev sets, not fitted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    topic_evidence: float = 8  # of the terms' own evidence against the network's scores
    filter_evidence: float = 3
    filter_subject: float = 2  # log-odds that a sure topic adds to the filtering category of its subject
    filter_shift: float = -2  # offsets those two, which are never negative
    temperature: float = 1.5  # above 1, it makes confidence match accuracy on real pages
    descend: float = 0.35  # the share of its parent's chance that a child needs to be named instead
    lead_tokens: int = 16  # the start of a text is usually its title
    lead_weight: float = 3
