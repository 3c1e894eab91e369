package enrichment

import (
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/taxonomy"
)

const (
	sensitiveTopics = "Sensitive Topics"
	// An advertiser would rather hear of a doubtful case, so this is below one half.
	leastFlagged = 0.3
)

// Flags returns the IAB sensitive topics that a result falls under, directly or by its filtering categories.
func Flags(r lookup.Result) (flags []classify.Category) {
	add := func(id string, confidence float64) {
		node, ok := taxonomy.IABv3().ByID(id)
		if !ok || !node.Within(sensitiveTopics) || confidence < leastFlagged {
			return
		}
		if at := slices.IndexFunc(flags, func(c classify.Category) bool { return c.ID == id }); at >= 0 {
			flags[at].Confidence = max(flags[at].Confidence, confidence)
		} else {
			flags = append(flags, classify.Category{Node: node, Confidence: confidence})
		}
	}
	for _, c := range r.V3 {
		add(c.ID, c.Confidence)
	}
	for _, c := range r.Filtering {
		add(sensitiveTopicOf(c.Path), c.Confidence)
	}
	return flags
}

func sensitiveTopicOf(filtering string) string {
	switch filtering {
	case taxonomy.Adult:
		return taxonomy.AdultTopicID
	case "Alcohol", "Tobacco", "Illegal Drugs":
		return "pg0WhF"
	case "Weapons":
		return "avbNf2"
	case "Violence":
		return "XtODT3"
	case "Hate/Discrimination":
		return "HxqYV1"
	case taxonomy.Phishing:
		return "6i4dB6"
	}
	return ""
}
