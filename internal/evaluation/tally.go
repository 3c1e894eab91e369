package evaluation

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/taxonomy"
)

// Tally gathers answers in memory that does not grow with their number. The zero value is empty.
type Tally struct {
	answered, first, firstThree, tierOne int

	gaps       [10]float64 // rightness less confidence, by tenth of confidence
	labels     map[string]Label
	confusions map[[2]string]int
	failures   map[string]int
}

// Add records an answer, which may be empty. It is right if it is one of the labels or lies below one.
func (t *Tally) Add(labels []taxonomy.Node, answer []classify.Category) {
	if len(answer) == 0 {
		t.Fail("no_category")
		return
	}
	if t.labels == nil {
		t.labels, t.confusions = map[string]Label{}, map[[2]string]int{}
	}
	isRight := func(c classify.Category) bool {
		return slices.ContainsFunc(labels, func(label taxonomy.Node) bool { return c.Within(label.Path) })
	}
	first, label := answer[0], t.labels[labels[0].Path]
	gap := &t.gaps[min(int(first.Confidence*10), 9)]
	t.answered++
	label.Name, label.Rows = labels[0].Path, label.Rows+1
	*gap -= first.Confidence
	if isRight(first) {
		t.first++
		label.Right++
		*gap++
	} else {
		t.confusions[[2]string{label.Name, first.Path}]++
	}
	t.labels[label.Name] = label
	if slices.ContainsFunc(answer[:min(3, len(answer))], isRight) {
		t.firstThree++
	}
	if slices.ContainsFunc(labels, func(label taxonomy.Node) bool { return first.Within(label.Tiers()[0]) }) {
		t.tierOne++
	}
}

// Fail records a row that got no answer.
func (t *Tally) Fail(reason string) {
	if t.failures == nil {
		t.failures = map[string]int{}
	}
	t.failures[reason]++
}

// Report is the outcome. Its shares are of the answered rows.
type Report struct {
	Answered         int            `json:"answered"`
	Failed           map[string]int `json:"failed"` // by reason
	Accuracy         float64        `json:"accuracy"`
	FirstThree       float64        `json:"first_three_accuracy"`
	TierOne          float64        `json:"tier1_accuracy"`
	CalibrationError float64        `json:"calibration_error"`
	Labels           []Label        `json:"labels"`     // the commonest first
	Confusions       []Confusion    `json:"confusions"` // the commonest first
}

// Label counts the rows that have it as their first label.
type Label struct {
	Name  string `json:"name"`
	Rows  int    `json:"rows"`
	Right int    `json:"right"`
}

// Confusion counts one wrong first answer to one label.
type Confusion struct {
	Label  string `json:"label"`
	Answer string `json:"answer"`
	Rows   int    `json:"rows"`
}

// Report sums up what was added.
func (t *Tally) Report() Report {
	share := func(sum float64) float64 { return math.Round(1e4*sum/float64(max(t.answered, 1))) / 1e4 }
	var gaps float64
	for _, gap := range t.gaps {
		gaps += math.Abs(gap)
	}
	r := Report{
		Answered: t.answered, Failed: map[string]int{}, CalibrationError: share(gaps),
		Accuracy: share(float64(t.first)), FirstThree: share(float64(t.firstThree)), TierOne: share(float64(t.tierOne)),
		Labels: slices.AppendSeq([]Label{}, maps.Values(t.labels)), Confusions: []Confusion{},
	}
	maps.Copy(r.Failed, t.failures)
	for pair, rows := range t.confusions {
		r.Confusions = append(r.Confusions, Confusion{pair[0], pair[1], rows})
	}
	slices.SortFunc(r.Labels, func(a, b Label) int { return cmp.Or(b.Rows-a.Rows, cmp.Compare(a.Name, b.Name)) })
	slices.SortFunc(r.Confusions, func(a, b Confusion) int {
		return cmp.Or(b.Rows-a.Rows, cmp.Compare(a.Label, b.Label), cmp.Compare(a.Answer, b.Answer))
	})
	return r
}
