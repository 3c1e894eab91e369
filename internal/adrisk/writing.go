package adrisk

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

const (
	thinWords, fullWords = 120, 400
	// repetitiveShare of a text's runs of words occur in it more than once.
	repetitiveShare = 0.3
	runWords        = 6
	// teaserLinks is how many of the page's links to other stories are scored.
	teaserLinks = 12
)

// writing is what the main text shows of how it was made.
type writing struct {
	phrases  phrase.Matches
	repeated float64
}

func readWriting(p *page.Page) writing {
	text := phrase.Clip(p.Text, maxTextBytes)
	return writing{phrases: mfaPhrases().Find(text), repeated: repeatedShare(text)}
}

// repeatedShare returns the part of the text's runs of words that repeat an earlier one.
// Only prose counts, since lists and tables repeat themselves by nature.
func repeatedShare(text string) float64 {
	var runs []uint64
	for line := range strings.Lines(text) {
		if strings.Count(line, " ") < 2*runWords {
			continue
		}
		var run uint64
		words := 0
		for word := range strings.FieldsSeq(line) {
			// Each word keeps ten bits in the run, so the last six words make it up.
			run = run<<10&(1<<(10*runWords)-1) | uint64(crc32.ChecksumIEEE([]byte(strings.Trim(word, "0123456789.,")))>>22)
			if words++; words >= runWords {
				runs = append(runs, run)
			}
		}
	}
	slices.Sort(runs)
	return float64(len(runs)-len(slices.Compact(runs))) / float64(max(len(runs), 1))
}

func (w writing) originality(words int) string {
	switch {
	case w.phrases.Has("syndicated"):
		return "syndicated"
	case w.repeated >= repetitiveShare:
		return "repetitive"
	case len(w.phrases.Phrases("filler")) >= 3:
		return "generic"
	case words < thinWords:
		return "thin"
	}
	return "original"
}

func (w writing) trait(words int, judgement *float64) Trait {
	t := newTrait("content", 20)
	if words < fullWords {
		t.add(0.7*ramp(float64(words), fullWords, thinWords), "the main text has only %d words", words)
	}
	if w.repeated >= repetitiveShare/2 {
		t.add(ramp(w.repeated, repetitiveShare/2, 2*repetitiveShare), "%.0f%% of the prose repeats itself", 100*w.repeated)
	}
	// A long article uses a few stock phrases by chance.
	if filler := w.phrases.Phrases("filler"); len(filler) > words/600 {
		t.add(0.2*float64(len(filler)-words/600), "filler phrases: %s", phrase.Quote(filler))
	}
	if marks := w.phrases.Phrases("syndicated"); marks != nil {
		t.add(0.4, "taken from elsewhere: %s", phrase.Quote(marks))
	}
	// The model can only raise the trait, so a page gains nothing by addressing it.
	if judgement != nil && *judgement > max(t.strength, presentStrength) {
		t.add(*judgement-t.strength, "the language model puts the chance that the text exists only to carry ads at %.0f%%", 100**judgement)
	}
	return t
}

// baitChance returns the chance that a headline is clickbait.
func baitChance(headline string) float64 {
	return clickbaitModel().Probability(phrase.Clip(headline, 300))
}

func clickbait(p *page.Page) (float64, Trait) {
	t, title, chance := newTrait("clickbait", 14), headline(p), 0.0
	if phrase.Words(title) >= 4 && !isFront(p) { // a shorter one is a name or a label, and a front page has a slogan
		chance = baitChance(title)
	}
	if chance >= 0.5 && namesGoods(p, title) {
		chance = 0
	}
	if chance >= 0.5 {
		t.add(ramp(chance, 0.3, 0.9), "the headline reads as clickbait (%.2f): “%s”", chance, title)
	}
	var teasers, baited []string
	for _, link := range p.Links {
		if link.Region > page.RegionAside || phrase.Words(link.Text) < 6 || len(teasers) == teaserLinks || slices.Contains(teasers, link.Text) {
			continue
		}
		if teasers = append(teasers, link.Text); baitChance(link.Text) >= 0.9 {
			baited = append(baited, link.Text)
		}
	}
	if len(baited) >= 3 && 3*len(baited) >= 2*len(teasers) {
		t.add(0.4, "%d of %d links to other stories read as clickbait, such as “%s”", len(baited), len(teasers), baited[0])
	}
	return chance, t
}

// namesGoods reports whether a title is the plain name of a dish or a product, which the model, knowing only news, takes for bait.
func namesGoods(p *page.Page, title string) bool {
	const longestDish = 7 // words
	return slices.ContainsFunc(p.FindItems("Recipe", "Product"), func(item page.Item) bool {
		if item.Is("Recipe") {
			return phrase.Words(title) <= longestDish
		}
		return item["offers"] != nil && item.String("name") != "" && strings.HasPrefix(title, item.String("name"))
	})
}

// headline prefers the h1 that the title repeats, because the title adds the site's name.
func headline(p *page.Page) string {
	first := ""
	for _, h := range p.Headings {
		if h.Level == 1 && len(h.Text) > len(p.Title)/3 && strings.Contains(p.Title, h.Text) {
			return h.Text
		}
		if h.Level == 1 && first == "" && phrase.Words(h.Text) >= 6 {
			first = h.Text
		}
	}
	title, _, _ := strings.Cut(p.Title, " | ")
	return cmp.Or(first, title)
}
