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

// childDirected returns the chance that the page is made for children, with the signs for and against.
func childDirected(p *page.Page) (float64, []string) {
	opening := phrase.Clip(p.Text, openingBytes)
	odds := childModel().Scores(summary(p))[0]
	if p.Description != "" && phrase.Words(opening) >= 30 {
		odds += textWeight * (childModel().Scores(phrase.Clip(opening, summaryBytes))[0] - odds)
	}
	signals := []string{signal("classifier", fmt.Sprintf("%.2f", linear.Sigmoid(odds)))}
	// The training set counts many sites for parents and teachers as children's, so however sure the
	// model is, the page's own wording must be able to overrule it.
	odds = min(odds, surestOdds)
	// weigh adds log-odds for each phrase after the first few that any page may hold, up to three.
	weigh := func(name string, phrases []string, free int, each float64) {
		if len(phrases) > free {
			odds += each * float64(min(len(phrases)-free, 3))
			signals = append(signals, signal(name, phrase.Quote(phrases)))
		}
	}
	lead, all := coppaPhrases().Find(p.Title, p.Description), coppaPhrases().Find(p.Title, p.Description, opening)
	ages := childAges(p.Description + "\n" + p.Title + "\n" + phrase.Clip(opening, 1<<10))
	body := coppaPhrases().Find(opening)
	// A children's site may greet parents on its front page, but an inner page that addresses them is theirs.
	front := p.URL != nil && len(p.URL.Path) <= 1
	if (body.Has("parents_voice") || !front && len(body.Phrases("for_adults")) > 1) && !all.Has("speaks_to_child") {
		// The ages and games that are recommended to an adult are not the reader's own.
		weigh("written_by_a_parent", body.Phrases("parents_voice"), 0, -1.5)
	} else {
		if !all.Has("shoppers") { // a shop states the ages that a toy suits
			weigh("stated_ages", ages, 0, 1)
		}
		weigh("stated_audience", lead.Phrases("for_children"), 0, 0.5)
		weigh("speaks_to_the_child", all.Phrases("speaks_to_child"), 0, 1)
		weigh("children's_activities", all.Phrases("activities"), 1, 0.7)
	}
	if body.Has("for_adults") {
		// A description alone does not count: children's sites write theirs for the parent who searches.
		weigh("written_for_adults", all.Phrases("for_adults"), 0, -1.3)
	}
	weigh("written_for_shoppers", coppaPhrases().Find(opening, phrase.Clip(p.Navigation, 2<<10)).Phrases("shoppers"), 0, -1.5)
	if lead.Has("adult_service") {
		weigh("service_for_adults", all.Phrases("adult_service"), 0, -2.5)
	} else {
		weigh("service_for_adults", all.Phrases("adult_service"), 1, -1.5)
	}
	// An ad for a casino must not clear a page that says that it is for children.
	subject := all
	if ages != nil || lead.Has("names_children") || all.Has("speaks_to_child") || all.Has("activities") {
		subject = lead
	}
	weigh("adult_subject", slices.Concat(subject.Phrases("gambling"), subject.Phrases("dating"), subject.Phrases("sexual")), 0, -1.5)
	return linear.Sigmoid(odds), signals
}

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
