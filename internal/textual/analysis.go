package textual

// Analysis is what a page's own words say. Its lists are best first, and its strings are copies.
type Analysis struct {
	Topics    []Topic
	Keywords  []string // words and phrases of the page
	Tags      []string // short and in lower case: the publisher's own, then the page's main terms
	Entities  []Entity
	Sentiment *Sentiment // nil where the language is not supported or there is no sentence to judge
	Summary   string     // up to three of the page's sentences; empty if it has none
}

// Topic is a main subject, with the sentence of the page that best shows it.
type Topic struct {
	Title, Description string
}

// Entity is something that the page names.
type Entity struct {
	Name      string
	Type      EntityType
	Sentiment Label  // toward the entity; empty where Analysis.Sentiment is nil
	Score     int    // -100 to 100
	Context   string // a sentence that names it
}

// EntityType is the kind of thing that a name stands for.
type EntityType string

// The entity types.
const (
	Person       EntityType = "Person"
	Company      EntityType = "Company"
	Organization EntityType = "Organization"
	Location     EntityType = "Location"
	Product      EntityType = "Product"
	Event        EntityType = "Event"
	Technology   EntityType = "Technology"
	Brand        EntityType = "Brand"
	Subject      EntityType = "Topic" // a named work, law, idea or the like
)

// Label is the direction of a sentiment.
type Label string

// The labels.
const (
	Negative Label = "negative"
	Neutral  Label = "neutral"
	Positive Label = "positive"
)

// Sentiment is that of the text as a whole.
type Sentiment struct {
	Label        Label
	Score        int // -100 to 100
	Confidence   int // 0 to 100
	Distribution Distribution
	Tone         []string // one to three adjectives, such as "promotional"
}

// Distribution is in percent, and sums to 100.
type Distribution struct {
	Positive, Neutral, Negative int
}
