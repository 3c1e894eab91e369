package adrisk

import (
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

const (
	fastRefresh = 30 // seconds; the shortest period that the large ad servers accept
	// A paid visitor's page is heavier with this many more slots, and at least twice as many.
	heavierBy = 4
	// slideWords is the most text that one slide of a slideshow holds.
	slideWords = 400
	longWords  = 800
)

var slideCounter = lazyPattern(`(?i)(?:^|[\s(])(\d{1,3}) ?(?:/|of|von|sur|de|di|dari|van|из) ?(\d{1,3})(?:$|[\s)])`)

func density(p *page.Page, a ads) Trait {
	t := newTrait("ad_density", 36)
	if a.slots == 0 {
		return t
	}
	// The published line is 30% of the page. An estimate from markup needs a wider margin.
	strength, how := ramp(a.adShare, 0.2, 0.6), "by an estimate from the markup"
	if a.shareSource == "measured" {
		strength, how = ramp(a.adShare, 0.15, 0.45), "as measured in a browser"
	} else if a.words > longWords && !isFront(p) {
		// Pictures dilute the estimate for a long list that has an ad after every paragraph.
		strength = max(strength, ramp(float64(a.allWords)/float64(a.slots), 140, 50))
	}
	// Three slots are usual on any page, however short.
	t.add(strength*ramp(float64(a.slots), 2, 7), "%d ad slots take %.0f%% of the page, %s; the text has %d words a slot", a.slots, 100*a.adShare, how, a.words/a.slots)
	if len(a.bidders) > 0 {
		t.add(0, "header bidders, which flag nothing alone: %s", strings.Join(a.bidders, ", "))
	}
	return t
}

func behaviour(p *page.Page, a ads, refresh *int) Trait {
	t := newTrait("ad_behaviour", 22)
	if !a.observed() {
		return t
	}
	if refresh != nil && *refresh < fastRefresh {
		t.add(0.6, "ads or the page reload every %d seconds", *refresh)
	}
	if players := a.names(video); len(players) > 0 {
		t.add(0.35, "a video ad player that starts by itself: %s", strings.Join(players, ", "))
	} else if a.autoplay {
		t.add(0.25, "a video starts by itself")
	}
	if networks := a.names(popunder, adult); len(networks) > 0 {
		t.add(0.6, "pop-under ads: %s", strings.Join(networks, ", "))
	}
	if widgets := a.names(widget); len(widgets) > 0 {
		t.add(min(0.25*float64(len(widgets)), 0.5), "paid recommendation widgets: %s", strings.Join(widgets, ", "))
	}
	if a.words <= slideWords {
		noteSlideshow(&t, p)
	}
	return t
}

// noteSlideshow looks for a short text that goes on behind a numbered link or a counter.
func noteSlideshow(t *Trait, p *page.Page) {
	at := slices.IndexFunc(p.Links, func(l page.Link) bool {
		return len(l.Text) < 32 && strings.ContainsAny(l.Href, "0123456789") && len(l.Href) < 200 && mfaPhrases().Find(l.Text).Has("next") && isNumbered(l.Href)
	})
	if at < 0 {
		return
	}
	t.add(0.5, "a short text goes on behind the link “%s”", p.Links[at].Text)
	if m := slideCounter().FindStringSubmatch(phrase.Clip(p.Text+"\n"+p.Rest, 4<<10)); m != nil {
		if parts, _ := strconv.Atoi(m[2]); parts >= 5 {
			t.add(0.2, "it is split into %d pages", parts)
		}
	}
}

// isNumbered reports whether the path or a parameter of an address ends in a small number.
func isNumbered(href string) bool {
	for part := range strings.FieldsFuncSeq(href, func(r rune) bool { return r == '?' || r == '&' || r == '#' }) {
		part = strings.TrimSuffix(strings.TrimSuffix(part, "/"), ".html")
		if rest := strings.TrimRight(part, "0123456789"); len(part) > len(rest) && len(part)-len(rest) <= 3 {
			return true
		}
	}
	return false
}

func paidTraffic(p *page.Page, a ads, paid *ads) Trait {
	t := newTrait("paid_traffic", 12)
	switch {
	case paid == nil:
		t.add(0, "the page was not compared with what a paid visitor gets")
	case paid.observed() && paid.slots >= a.slots+heavierBy && paid.slots >= 2*a.slots:
		t.decide("a visitor from a paid link gets %d ad slots, and a direct visitor %d", paid.slots, a.slots)
	case paid.words < a.words/2 && paid.slots >= max(a.slots, heavierBy):
		t.add(0.6, "a visitor from a paid link gets %d words with %d ad slots, and a direct visitor %d with %d", paid.words, paid.slots, a.words, a.slots)
	default:
		t.add(0, "a visitor from a paid link gets about the same ad load")
	}
	if !a.observed() {
		return t
	}
	if len(a.names(search)) > 0 && slices.ContainsFunc(p.Scripts, func(s page.Script) bool { return strings.Contains(s.Inline, "relatedsearch") }) && a.words <= slideWords {
		t.decide("the search arbitrage template: paid “related searches” around %d words", a.words)
	}
	if pixels := a.names(buyer); len(pixels) > 0 {
		t.add(0.4, "it measures visits bought from recommendation widgets: %s", strings.Join(pixels, ", "))
	}
	return t
}
