package adrisk

import (
	"math"
	"net/url"
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
	"sitelens/internal/weburl"
)

const (
	coppaLow, coppaMedium, coppaHigh = 30, 55, 80 // the tops of the bands
	partMax                          = 20
	// advertisingPoints is what the first ad or social tracker costs. Site analytics stay well below it.
	advertisingPoints = 15
)

// COPPAInput is a page with whatever else could be learned of it. Only Page is needed.
type COPPAInput struct {
	Page    *page.Page
	Browsed *page.Browsed
	// ReadPolicy fetches the privacy policy, or returns nil. It is called only where the policy could change the score.
	ReadPolicy func(*url.URL) *page.Page
}

// COPPA is the risk that a page breaks the US rule on children's privacy. It is no legal finding.
type COPPA struct {
	Score          int            `json:"coppa_risk_score"`
	Level          string         `json:"risk_level"`
	Parts          COPPAParts     `json:"sub_scores"`
	Classification Classification `json:"classification"`
}

// COPPAParts add up to the score.
type COPPAParts struct {
	ChildDirected   Part `json:"child_directed_content"`
	Collection      Part `json:"personal_data_collection"`
	Tracking        Part `json:"tracking_identifiers"`
	ControlsAbsent  Part `json:"privacy_controls_absent"`
	Appropriateness Part `json:"content_appropriateness"`
}

// Part is a fifth of the score, with its evidence as "signal: value".
type Part struct {
	Score   int      `json:"score"`
	Max     int      `json:"max"`
	Signals []string `json:"signals"`
}

// Classification says whether a page is made for children under 13, and how sure that answer is.
type Classification struct {
	ChildDirected bool    `json:"is_child_directed"`
	Confidence    float64 `json:"confidence"`
}

// part gathers points before they are scaled.
type part struct {
	points  int
	signals []string
}

func (t *part) add(points int, name, value string) {
	t.points, t.signals = t.points+points, append(t.signals, signal(name, value))
}

func (t *part) scaled(scale float64) Part {
	return Part{Score: int(float64(min(t.points, partMax)) * scale), Max: partMax, Signals: append([]string{}, t.signals...)}
}

// ScoreCOPPA scores one page.
func ScoreCOPPA(in COPPAInput) COPPA {
	chance, signals := childDirected(in.Page)
	// Below an even chance the two stay so small that the total cannot leave LOW.
	content, scale := partMax*chance, chance*chance
	if chance >= 0.5 {
		content, scale = 14+6*ramp(chance, 0.5, 0.8), 0.7+0.3*ramp(chance, 0.5, 0.7)
	}
	third := readStack(in.Page, in.Browsed)
	asked := readCollection(in.Page, third)
	collected, tracked, unsuitable := asked.part(), tracking(third, in.Browsed), appropriateness(in.Page, third)
	link := policyLink(in.Page)
	var policy *page.Page
	if link != nil && in.ReadPolicy != nil && chance >= worthReadingPolicy {
		policy = in.ReadPolicy(link)
	}
	controls := privacyControls(link, policy, asked, asked.personal() || tracked.points >= advertisingPoints/2)
	parts := COPPAParts{
		ChildDirected: Part{Score: int(math.Round(content)), Max: partMax, Signals: signals},
		Collection:    collected.scaled(scale), Tracking: tracked.scaled(scale),
		ControlsAbsent: controls.scaled(scale), Appropriateness: unsuitable.scaled(scale),
	}
	score := parts.ChildDirected.Score + parts.Collection.Score + parts.Tracking.Score + parts.ControlsAbsent.Score + parts.Appropriateness.Score
	return COPPA{
		Score: score, Level: coppaLevel(score), Parts: parts,
		Classification: Classification{ChildDirected: chance >= 0.5, Confidence: round(max(chance, 1-chance))},
	}
}

func coppaLevel(score int) string {
	switch {
	case score <= coppaLow:
		return "LOW"
	case score <= coppaMedium:
		return "MEDIUM"
	case score <= coppaHigh:
		return "HIGH"
	}
	return "CRITICAL"
}

func tracking(s *stack, browsed *page.Browsed) part {
	var t part
	note := func(name string, found []string, first, further int) {
		if len(found) > 0 {
			t.add(first+further*(len(found)-1), name, strings.Join(found, ", "))
		}
	}
	note("advertising", s.namesWhere(role.isAdTech), advertisingPoints, 3)
	note("visit_replay", s.names(replay), 12, 2)
	note("fingerprinting", s.names(fingerprint), 12, 2)
	note("social_plug-ins", s.names(social), 8, 2)
	// Counting visits is an internal operation, which the rule allows.
	note("analytics", s.names(analytics), 2, 0)
	if browsed != nil {
		var domains []string
		for _, c := range browsed.Cookies {
			if site := weburl.Registrable(strings.TrimPrefix(c.Domain, ".")); c.Persistent && site != s.site && !slices.Contains(domains, site) {
				domains = append(domains, site)
			}
		}
		slices.Sort(domains)
		note("third-party_cookies", domains, 8, 1)
	}
	return t
}

func appropriateness(p *page.Page, s *stack) part {
	var adverts strings.Builder
	for _, link := range p.Links {
		if host, _ := splitAddress(link.Href); link.Region == page.RegionAd || host != "" && !strings.HasSuffix("."+host, "."+s.site) {
			adverts.WriteString(link.Text + "\n" + host + "\n")
		}
	}
	var t part
	found := coppaPhrases().Find(p.Title, phrase.Clip(p.Text, maxTextBytes), phrase.Clip(p.Rest, openingBytes), phrase.Clip(adverts.String(), maxTextBytes))
	for _, subject := range []struct {
		name   string
		points int
	}{{"sexual", 16}, {"dating", 12}, {"gambling", 12}, {"weight_loss", 8}} {
		if phrases := found.Phrases(subject.name); phrases != nil {
			t.add(subject.points, subject.name, phrase.Quote(phrases))
		}
	}
	if networks := s.names(adult, popunder); len(networks) > 0 {
		t.add(12, "adult_or_pop-under_ads", strings.Join(networks, ", "))
	}
	if widgets := s.names(widget); len(widgets) > 0 {
		t.add(4, "unscreened_recommendations", strings.Join(widgets, ", "))
	}
	return t
}
