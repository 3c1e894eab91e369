package adrisk

import (
	"net/url"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
	"sitelens/internal/weburl"
)

const (
	maxPolicyBytes = 128 << 10
	// worthReadingPolicy is the chance of being child-directed below which the policy cannot add a point.
	worthReadingPolicy = 0.1
)

// policyLink prefers a notice for children, and the site's own to that of a third party such as a CAPTCHA.
func policyLink(p *page.Page) *url.URL {
	var best *url.URL
	bestRank := -1
	for _, link := range p.Links {
		if len(link.Text) > 2*maxLabelBytes || link.Region == page.RegionAd || strings.HasPrefix(link.Href, "#") {
			continue
		}
		label := strings.ToLower(linkLabel(link))
		if !mfaPhrases().Find(label).Has("privacy") {
			continue
		}
		u := p.Resolve(link.Href)
		if u == nil || u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "" {
			continue
		}
		rank := 0
		if p.URL == nil || weburl.Registrable(u.Hostname()) == weburl.Registrable(p.URL.Hostname()) {
			rank++
		}
		if strings.Contains(label, "child") || strings.Contains(label, "kid") || strings.Contains(label, "coppa") {
			rank += 2
		}
		if rank > bestRank {
			best, bestRank = u, rank
		}
	}
	return best
}

// policyPhrases skips sentences such as "we do not knowingly collect data from
// children without parental consent", which promise nothing.
func policyPhrases(policy *page.Page) phrase.Matches {
	var found phrase.Matches
	text := phrase.Clip(policy.Text+"\n"+policy.Rest+"\n"+policy.Consent, maxPolicyBytes)
	for line := range strings.Lines(text) {
		if phrase.Words(line) < 5 { // a heading promises nothing either
			continue
		}
		for sentence := range strings.SplitSeq(line, ". ") {
			if matches := coppaPhrases().Find(sentence); !matches.Has("stock_denial") {
				found = append(found, matches...)
			}
		}
	}
	return found
}

func privacyControls(link *url.URL, policy *page.Page, c collection, collects bool) part {
	var t part
	switch {
	case link == nil:
		t.add(14, "privacy_policy", "no link to one")
	case policy == nil:
		t.add(7, "privacy_policy", "linked at "+link.Host+link.Path+", but not read")
	default:
		t.add(0, "privacy_policy", "read at "+link.Host+link.Path)
		found := policyPhrases(policy)
		for _, control := range []struct {
			label, name string
			points      int
		}{{"parents_rights", "children's_section", 4}, {"parental_consent", "parental_consent", 6}, {"retention", "retention_statement", 3}} {
			if phrases := found.Phrases(control.label); phrases != nil {
				t.add(0, control.name, phrase.Quote(phrases[:1]))
			} else {
				t.add(control.points, control.name, "none in the policy")
			}
		}
	}
	if len(c.leadingGate) > 0 {
		t.add(4, "age_gate", "leading: "+phrase.Quote(c.leadingGate))
	}
	if !collects {
		// The rule asks for notice and consent only where something is collected.
		t.points /= 3
		t.add(0, "collection", "none seen, so missing controls count a third")
	} else if !c.asksParent {
		t.add(5, "consent_on_the_page", "no parent is asked")
	}
	return t
}
