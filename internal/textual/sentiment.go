package textual

import (
	"cmp"
	"math"
	"slices"

	"sitelens/internal/linear"
)

const (
	judgedWords    = 500 // about as many of a document's words, spread evenly, decide its sentiment
	judgedMentions = 3   // of each entity
	// In English, the network's scores and those of the n-gram model are added with these weights.
	networkShare, gramsShare = 0.6, 1.8
	foreignShare             = 0.7 // the network alone is less often right
)

// chances are those of a negative, a neutral and a positive reading.
type chances [3]float32

func (c chances) label() Label { return [...]Label{Negative, Neutral, Positive}[argmax(c[:])] }

func (c chances) score() int { return percent(c[2] - c[0]) }

func percent(share float32) int { return int(math.Round(float64(share) * 100)) }

// addToMean folds other into a running mean whose weights, with this one, sum to total.
func (c *chances) addToMean(other chances, weight, total float32) {
	for i := range c {
		c[i] += (other[i] - c[i]) * weight / total
	}
}

// judge reads the sentiment of one document.
type judge struct {
	*reader
	grams    *linear.Model
	language string
	// scored has, for each word, three scores for its sentence and three for a name near it.
	scored map[*sentence][][6]float32
}

func (j *judge) wordScores(s *sentence) [][6]float32 {
	if j.scored[s] == nil {
		j.start(s.words, sentimentInputs(s.words, j.language))
		scores := make([][6]float32, len(s.words))
		for i := range scores {
			j.score(i, scores[i][:])
		}
		j.scored[s] = scores
	}
	return j.scored[s]
}

func (j *judge) sentence(s *sentence) (c chances) {
	share := float32(1 / math.Sqrt(float64(len(s.words))))
	for _, scores := range j.wordScores(s) {
		for i := range c {
			c[i] += scores[i] * share
		}
	}
	if j.language == "en" {
		for i, score := range j.grams.Scores(s.text) {
			c[i] = c[i]*networkShare + float32(score)*gramsShare
		}
	} else {
		c = chances{c[0] * foreignShare, c[1] * foreignShare, c[2] * foreignShare}
	}
	softmax(c[:])
	return c
}

// mention weighs the words by their nearness to the name, which itself does not count.
func (j *judge) mention(m mention) (c chances) {
	from, to := m.clause()
	for at, scores := range j.wordScores(m.sentence)[from:to] {
		if distance := max(m.from-from-at, from+at-m.to+1); distance > 0 {
			for i := range c {
				c[i] += scores[3+i] / (2 + float32(distance)/2)
			}
		}
	}
	softmax(c[:])
	return c
}

// clause returns the words on a name's side of a contrast such as "I love A, but B is awful". A "but" that
// goes on about the same thing, as in "A is cheap but it breaks", has no other name after it.
func (m mention) clause() (from, to int) {
	to = len(m.words)
	isName := func(w word) bool { return w.hasCapital() && w.text != "i" }
	for at, w := range m.words {
		switch {
		case !among(w.text, "but whereas while aber pero mais"):
		case at < m.from && slices.ContainsFunc(m.words[:at], isName):
			from = at + 1
		case at >= m.to && slices.ContainsFunc(m.words[at+1:min(at+4, to)], isName):
			return from, at
		}
	}
	return from, to
}

// toward returns the sentiment toward a name, and the mention that shows it best, or else fallback.
func (j *judge) toward(mentions []mention, fallback mention) (chances, mention) {
	mean, shown := chances{0, 1, 0}, [3]mention{fallback, fallback, fallback}
	var strongest chances
	count := float32(0)
	for _, m := range mentions {
		if m.role != prose || len(m.words)-(m.to-m.from) < 2 || count == judgedMentions {
			continue
		}
		c := j.mention(m)
		count++
		mean.addToMean(c, 1, count)
		for _, i := range []int{0, 2} {
			if c[i] > strongest[i] {
				strongest[i], shown[i] = c[i], m
			}
		}
	}
	return mean, shown[argmax(mean[:])]
}

// overall averages the sentences by their length. It returns nil if there are none.
func (j *judge) overall(d *document) *Sentiment {
	judged := slices.DeleteFunc(slices.Clone(d.sentences), func(s *sentence) bool { return s.role != prose && len(s.words) < 4 })
	words := 0
	for _, s := range judged {
		words += len(s.words)
	}
	var mean chances
	passed, total := 0, 0
	for _, s := range judged {
		if total*words <= passed*judgedWords {
			total += len(s.words)
			mean.addToMean(j.sentence(s), float32(len(s.words)), float32(total))
		}
		passed += len(s.words)
	}
	if total == 0 {
		return nil
	}
	shares := [3]int{percent(mean[0]), percent(mean[1]), percent(mean[2])}
	top := argmax(mean[:])
	shares[top] += 100 - shares[0] - shares[1] - shares[2]
	return &Sentiment{
		Label: mean.label(), Score: mean.score(), Confidence: shares[top],
		Distribution: Distribution{Negative: shares[0], Neutral: shares[1], Positive: shares[2]},
		Tone:         d.tone(mean),
	}
}

// tone names the mood that the sentiment shows, then up to two manners of writing that enough sentences have cues of.
func (d *document) tone(c chances) []string {
	mood := map[Label]string{Negative: "critical", Neutral: "informative", Positive: "upbeat"}[c.label()]
	switch {
	case c[2] > 0.75:
		mood = "enthusiastic"
	case min(c[0], c[2]) > 0.3:
		mood = "mixed"
	}
	counts := map[string]int{}
	var manners []string
	for _, s := range d.sentences {
		for i, cue := range s.cues {
			if cue.Label == "furniture" || s.cues[:i].Has(cue.Label) || d.language != "en" {
				continue
			}
			if counts[cue.Label]++; counts[cue.Label] == 2+len(d.sentences)/25 {
				manners = append(manners, cue.Label)
			}
		}
	}
	slices.SortStableFunc(manners, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	if mood == "critical" && slices.Contains(manners, "journalistic") { // bad news is reported, not criticised
		mood = "serious"
	}
	return append([]string{mood}, manners[:min(len(manners), 2)]...)
}
