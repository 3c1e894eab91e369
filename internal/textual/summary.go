package textual

import (
	"slices"
	"strings"
)

const (
	summarySentences = 3
	summarySize      = 520 // bytes
)

// standalone scores how well a sentence speaks for the page when read alone; 0 if it cannot.
func (d *document) standalone(s *sentence) float32 {
	if s.role != prose {
		return 0
	}
	score := max(s.vector.Dot(&d.vector), 0.01) * float32(min(len(s.words), 14)) / 14
	if s.lead {
		score *= 1.4
	}
	if !isFinished(s.text) || len(s.text) > longestQuote {
		score *= 0.7
	}
	leansBack := among(s.words[0].text, "he she it they this that these those but and so however his her their also then")
	if leansBack || s.words[0].shape <= number || strings.HasSuffix(s.text, "?") {
		score *= 0.7
	}
	return score
}

// summary picks central, early sentences that do not repeat each other, and keeps their order.
func (d *document) summary() string {
	scores, rank := make([]float32, len(d.sentences)), float32(0)
	for i, s := range d.sentences {
		if scores[i] = d.standalone(s) * (1 + 1/(2+rank)); scores[i] > 0 {
			rank++
		}
	}
	var chosen []int
	for size, best := 0, float32(0); len(chosen) < summarySentences && len(scores) > 0; {
		score := slices.Max(scores)
		i := slices.Index(scores, score)
		best, size = max(best, score), size+len(d.sentences[i].text)
		if score <= best*0.35 || len(chosen) > 0 && size > summarySize {
			break
		}
		chosen, scores[i] = append(chosen, i), 0
		for j, other := range d.sentences {
			if scores[j] > 0 {
				scores[j] *= min(max((0.9-other.vector.Dot(&d.sentences[i].vector))*4, 0), 1)
			}
		}
	}
	slices.Sort(chosen)
	parts := make([]string, len(chosen))
	for n, i := range chosen {
		parts[n] = d.sentences[i].quote(0)
		if n < len(chosen)-1 && !isUnspaced(lastRune(parts[n])) && !isFinished(parts[n]) && !strings.HasSuffix(parts[n], "…") {
			parts[n] = strings.TrimRight(parts[n], ".:,; ") + "."
		}
	}
	return strings.Join(parts, " ")
}
