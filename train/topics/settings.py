"""The scalars of the model. They were chosen by trial on the study half of the dev sets."""

from dataclasses import dataclass

# Log-odds for tier-1 categories. The first group names an occasion, a place, a style or a harm more often than a page's
# main subject; the second is commoner on the web than its few categories suggest.
BRANCH_PRIORS = dict.fromkeys(
    [
        "Attractions",
        "Communication",
        "Disasters",
        "Events",
        "Family and Relationships",
        "Genres",
        "Holidays",
        "Personal Celebrations & Life Events",
        "Real Estate",
        "Sensitive Topics",
        "Shopping",
    ],
    -0.35,
) | dict.fromkeys(
    [
        "Books and Literature",
        "Entertainment",
        "Fine Art",
        "Food & Drink",
        "Law",
        "Politics",
        "Travel",
        "Video Gaming",
        "War and Conflicts",
    ],
    0.35,
)
# How far the vectors of Chinese words are believed beside their counts: the teachers do not know most names.
CHINESE_TRUST = 0.4
# The filtering categories' log-odds are the network's times the first, plus the rest of Settings, plus the second.
FILTER_NETWORK, FILTER_SHIFT = 0.22, -3.5
# The catch-all filtering categories give way to a more telling one.
FILTER_PRIORS = {"Home & Lifestyle": -1.0, "Business": -0.4}
# Filtering categories that get a site blocked, and those of the pages that discuss such things.
HARMS = [
    "Lingerie/Swimsuits/Intimate Apparel",
    "Adult",
    "Gambling",
    "Alcohol",
    "Tobacco",
    "Illegal Drugs",
    "Weapons",
    "Violence",
    "Hate/Discrimination",
    "VPN / Proxy / Anonymizers",
]
DISCUSSIONS = ["Health", "News/Media", "Political", "Government", "Education/Reference", "Religion"]


@dataclass(frozen=True)
class Settings:
    """What the Go code reads."""

    # A topic's score is its centroid's cosine and its terms' evidence, times these.
    topic_centroid: float = 19
    topic_evidence: float = 10
    # A branch's score is the network's, plus its own evidence times this.
    branch_evidence: float = 8
    character_evidence: float = 2.6  # of Chinese characters, beside that of words
    filter_centroid: float = 10
    filter_evidence: float = 1.7
    filter_subject: float = 1.5  # what a sure topic adds to the filtering category of its subject
    other_subject: float = 5  # what any sure topic takes from the HARMS that are not its subject
    discussion: float = 5  # what a sure topic of DISCUSSIONS takes from each of HARMS
    adult_evidence: float = 66  # a few explicit words make a page adult, whatever else it is about
    lone_word: float = 0.7  # the share taken off the most explicit one, since any page may use one
    frank_talk: float = 0.6  # the share that a sure topic of DISCUSSIONS takes off them all
    adult_topic: float = 30  # a page that filtering is sure is adult has the adult topic's odds times this

    # Real pages are less clear-cut than the catalog. These make confidence match accuracy on them: scores are divided
    # by a temperature, and a pooled chance p is reported as ceiling * sigmoid(slope * logit(p) + shift).
    topic_temperature: float = 1.3
    branch_temperature: float = 3
    ceiling: float = 0.85
    slope: float = 0.4
    shift: float = -0.3

    descend: float = 0.1  # the share of its parent's chance that a child needs to be named instead
    # A text usually starts with its title and summary. The first word gets lead_weight extra uses, and the one at
    # lead_tokens half as many.
    lead_tokens: float = 20
    lead_weight: float = 4
