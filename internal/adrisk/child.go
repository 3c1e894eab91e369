package adrisk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/linear"
	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

const (
	// summaryBytes is the length of the texts that the model was trained on.
	summaryBytes = 400
	// openingBytes of the main text are searched for phrases: who a page speaks to shows early.
	openingBytes = 6 << 10
	// textWeight is the main text's part in the model's verdict, beside the title and description.
	textWeight  = 0.35
	oldestChild = 12
	surestOdds  = 2.2 // a chance of 0.9
)

var statedAges = lazyPattern(`(?i)\b(?:(?:ages?|aged|edades|idades)\s+(?:de )?(\d{1,2}) ?(?:-|–|to|a|and) ?\d{1,2}\b|(\d{1,2}) ?(?:-|–|to|bis|à|a|tot) ?(?:\d|1[0-4])[ -](?:year.olds|jahren?|ans|años|anos|anni|jaar)|grades? (?:pre-?k|k|[1-5]) ?(?:-|–|to) ?[1-8]\b)`)

// evidence adds up the signs that a page is made for children.
type evidence struct {
	odds    float64 // logarithmic
	signals []string
}

// weigh adds odds for each phrase after the first few that any page may hold, up to three.
func (e *evidence) weigh(name string, phrases []string, free int, each float64) {
	if len(phrases) > free {
		e.odds += each * float64(min(len(phrases)-free, 3))
		e.signals = append(e.signals, signal(name, phrase.Quote(phrases)))
	}
}

// wording holds the phrases of a page's title and description, of the opening of its text, and of both.
type wording struct {
	lead, body, all phrase.Matches
	ages            []string
}

// childDirected returns the chance that the page is made for children, with the signs for and against.
func childDirected(p *page.Page) (float64, []string) {
	opening := phrase.Clip(p.Text, openingBytes)
	odds := childModel().Scores(summary(p))[0]
	if p.Description != "" && phrase.Words(opening) >= 30 {
		odds += textWeight * (childModel().Scores(phrase.Clip(opening, summaryBytes))[0] - odds)
	}
	// The training set counts many sites for parents and teachers as children's, so however sure the
	// model is, the page's own wording must be able to overrule it.
	e := evidence{min(odds, surestOdds), []string{signal("classifier", fmt.Sprintf("%.2f", linear.Sigmoid(odds)))}}
	w := wording{
		lead: coppaPhrases().Find(p.Title, p.Description), body: coppaPhrases().Find(opening),
		ages: childAges(p.Description + "\n" + p.Title + "\n" + phrase.Clip(opening, 1<<10)),
	}
	w.all = union(w.lead, w.body)
	withMenus := union(w.body, coppaPhrases().Find(phrase.Clip(p.Navigation, 2<<10)))
	e.weighReaders(p, w, withMenus)
	e.weigh("written_for_shoppers", withMenus.Phrases("shoppers"), 0, -1.5)
	e.weighSubject(w)
	return linear.Sigmoid(e.odds), e.signals
}

func union(a, b phrase.Matches) phrase.Matches {
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(m phrase.Match) bool { return slices.Contains(a, m) }))
}

// weighReaders asks who the page speaks to. The ages and games that are recommended to an adult are not the reader's own.
func (e *evidence) weighReaders(p *page.Page, w wording, withMenus phrase.Matches) {
	toChild := w.all.Has("speaks_to_child")
	// A children's site may greet parents on its front page, but an inner page that addresses them is theirs.
	toParent := w.body.Has("parents_voice") || !isFront(p) && len(w.body.Phrases("for_adults")) > 1
	switch {
	case !toChild && offersTeachingMaterial(p, w, withMenus):
		e.weigh("teaching_material", slices.Concat(w.all.Phrases("materials"), withMenus.Phrases("teaching")), 0, -1.5)
	case !toChild && toParent:
		e.weigh("written_by_a_parent", w.body.Phrases("parents_voice"), 0, -1.5)
	default:
		if !w.all.Has("shoppers") { // a shop states the ages that a toy suits
			e.weigh("stated_ages", w.ages, 0, 1)
		}
		e.weigh("stated_audience", w.lead.Phrases("for_children"), 0, 0.5)
		e.weigh("speaks_to_the_child", w.all.Phrases("speaks_to_child"), 0, 1)
		e.weigh("children's_activities", w.all.Phrases("activities"), 1, 0.7)
	}
	if w.body.Has("for_adults") {
		// A description alone does not count: children's sites write theirs for the parent who searches.
		e.weigh("written_for_adults", w.all.Phrases("for_adults"), 0, -1.3)
	}
}

// offersTeachingMaterial tells a site whose visitors download work for children from one where
// children play, which often has a corner with worksheets too.
func offersTeachingMaterial(p *page.Page, w wording, withMenus phrase.Matches) bool {
	signs := len(withMenus.Phrases("teaching"))
	if title := coppaPhrases().Find(p.Title); title.Has("materials") || title.Has("play") {
		// What the title names first is the site's business.
		first := title[slices.IndexFunc(title, func(m phrase.Match) bool { return m.Label == "materials" || m.Label == "play" })]
		return first.Label == "materials" && signs > 0
	}
	return w.all.Has("materials") && !w.lead.Has("play") && (w.lead.Has("materials") && signs > 0 || !w.body.Has("play") && signs > 1)
}

// weighSubject counts what is meant for older readers.
func (e *evidence) weighSubject(w wording) {
	if w.lead.Has("adult_service") {
		e.weigh("service_for_adults", w.all.Phrases("adult_service"), 0, -2.5)
	} else {
		e.weigh("service_for_adults", w.all.Phrases("adult_service"), 1, -1.5)
	}
	// An ad for a casino must not clear a page that says that it is for children.
	subject := w.lead
	if w.ages == nil && !w.lead.Has("names_children") && !w.all.Has("speaks_to_child") && !w.all.Has("activities") {
		subject = w.all
		// The model takes any talk of games for children's.
		e.weigh("written_for_older_players", w.body.Phrases("older_players"), 0, -0.8)
	}
	e.weigh("adult_subject", slices.Concat(subject.Phrases("gambling"), subject.Phrases("dating"), subject.Phrases("sexual")), 0, -1.5)
}

func isFront(p *page.Page) bool { return p.URL != nil && len(p.URL.Path) <= 1 }

// summary writes a page as the model's training rows are written.
func summary(p *page.Page) string {
	site := ""
	if p.URL != nil {
		labels := strings.Split(strings.TrimPrefix(p.URL.Hostname(), "www."), ".")
		site = strings.Join(labels[:len(labels)-1], " ")
	}
	text := p.Description
	if text == "" {
		text = strings.TrimPrefix(phrase.Clip(p.Text, 2*summaryBytes), p.Title)
	}
	if p.Title != "" {
		text = p.Title + ". " + text
	}
	return site + " " + phrase.Clip(text, summaryBytes)
}

// childAges returns the first stated range of ages or grades, if it starts in childhood.
func childAges(text string) []string {
	for i := range len(text) {
		// The pattern is slow, so it runs only around a digit.
		if text[i]-'0' >= 10 || i > 0 && text[i-1]-'0' < 10 {
			continue
		}
		if m := statedAges().FindStringSubmatch(text[max(0, i-16):min(len(text), i+22)]); m != nil {
			if youngest, _ := strconv.Atoi(m[1] + m[2]); youngest < oldestChild {
				return m[:1]
			}
			return nil
		}
	}
	return nil
}

func signal(name, value string) string { return name + ": " + value }
