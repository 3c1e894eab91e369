package classify

import "slices"

// scoreFilters gives each filtering category a chance of its own, since several can hold at once.
func (r *reading) scoreFilters(signs []sign) {
	topics, filters := r.chances[:len(r.Topics)], r.chances[len(r.Topics):]
	copy(filters, r.network[len(topics):])
	var discussed float32 // the chance that the subject is health, news, law or the like
	for topic, chance := range topics {
		for _, filter := range r.Filters[topic] {
			filters[filter] += r.FilterSubject * chance
		}
		if r.discusses[topic] {
			discussed += chance
		}
	}
	r.evidence[len(topics)+adultFilter] *= 1 - r.FrankTalk*discussed
	for i := range filters {
		output := len(topics) + i
		filters[i] += r.direct(output, r.cosines[output], r.evidence[output])
	}
	r.explainAwayHarms(filters, discussed)
	for _, s := range signs {
		filters[s.filter] += s.logOdds
	}
	for i, logOdds := range filters {
		filters[i] = sigmoid(logOdds)
	}
}

// explainAwayHarms lowers the log-odds of a harm whose words something else accounts for: a clinic or a court report
// that discusses it, a sure harmless topic next door (coffee beside beer), or a likelier harm.
func (r *reading) explainAwayHarms(filters []float32, discussed float32) {
	topics := r.chances[:len(r.Topics)]
	sureness := slices.Max(topics)
	subjects := r.Filters[slices.Index(topics, sureness)]
	var rival float32
	for _, harm := range r.Harms {
		filters[harm] -= r.Discussion * discussed
		if !slices.Contains(subjects, harm) {
			filters[harm] -= r.OtherSubject * sureness * sureness
		}
		rival = max(rival, filters[harm])
	}
	for _, harm := range r.Harms {
		filters[harm] -= max(rival-filters[harm], 0) / 2
	}
}

// discussingTopics marks the topics whose pages may speak of a harm without being one.
func (h *header) discussingTopics() []bool {
	marks := make([]bool, len(h.Topics))
	for topic, filters := range h.Filters {
		within := func(set []int) bool {
			return slices.ContainsFunc(filters, func(filter int) bool { return slices.Contains(set, filter) })
		}
		marks[topic] = within(h.Discussions) && !within(h.Harms)
	}
	return marks
}
