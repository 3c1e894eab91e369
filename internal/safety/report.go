package safety

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sitelens/internal/lookup"
	"sitelens/internal/threat"
	"sitelens/internal/threatlist"
)

// Verdict is a report in one word.
type Verdict string

// The verdicts.
const (
	Malicious  Verdict = "malicious"
	Suspicious Verdict = "suspicious" // only the address speaks against it
	Clean      Verdict = "clean"      // a list was searched, the page was read, and nothing was found
	Unknown    Verdict = "unknown"    // nothing was found, but a list or the page was lacking
)

// Report is the answer about one URL.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Text says it all in prose. It begins with "No" only for Clean.
	Text     string    `json:"-"`
	Findings []Finding `json:"findings"`
	Lists    []List    `json:"lists_checked"`
	PageRead bool      `json:"page_read"`
	// Unread says why the page was not read, or is nil.
	Unread *lookup.Failure `json:"-"`
}

// Finding is one piece of evidence. The further fields are for a list hit.
type Finding struct {
	threat.Finding
	Source string `json:"source,omitempty"`
	Listed string `json:"listed,omitempty"`
	// Date is the entry's own, or else that of the list's copy.
	Date string `json:"date,omitempty"`
}

// List is a threat list that was searched.
type List struct {
	Source    string    `json:"source"`
	Publisher string    `json:"publisher"`
	AsOf      time.Time `json:"as_of"`
}

// Answer returns the report, or why there is none: a page that was not read,
// with nothing against its address, has no verdict to give.
func (r Report) Answer() (Report, error) {
	if r.Unread != nil && len(r.Findings) == 0 {
		failure := *r.Unread
		if len(r.Lists) > 0 {
			failure.Message += "; the address is on none of the threat lists, but its page is unchecked"
		}
		return r, &failure
	}
	return r, nil
}

func (r *Report) add(f Finding) {
	if !slices.Contains(r.Findings, f) {
		r.Findings = append(r.Findings, f)
	}
}

func (r *Report) search(list threatlist.Installed, places []threatlist.Place) {
	r.Lists = append(r.Lists, List{Source: list.Source, Publisher: list.Publisher, AsOf: list.Checked.Truncate(time.Second)})
	var reported []threatlist.Entry
	for i, place := range places {
		entry, ok := list.Value.Find(place)
		if !ok || slices.Contains(reported, entry) {
			continue
		}
		reported = append(reported, entry)
		subject, when := entry.Listed, "as of"
		if i > 0 {
			subject += ", which it redirects to,"
		}
		if entry.Date != "" {
			when = "since"
		}
		date := cmp.Or(entry.Date, list.Checked.Format(time.DateOnly))
		detail := fmt.Sprintf("%s is listed for %s by %s %s %s", subject, list.Threat, strings.TrimSpace(list.Publisher+" "+entry.File), when, date)
		r.add(Finding{Finding: threat.Finding{Kind: threat.Listed, Detail: detail, Certain: true}, Source: list.Source, Listed: entry.Listed, Date: date})
	}
}

// conclude sets the verdict and the text.
func (r *Report) conclude(v *lookup.Visit, redirects int) {
	r.PageRead = r.Unread == nil
	var details []string
	for _, f := range r.Findings {
		details = append(details, f.Detail)
	}
	switch evidence := strings.Join(details, "; "); {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Certain }):
		r.Verdict, r.Text = Malicious, "Threat detected: "+evidence+"."
	case len(r.Findings) > 0:
		r.Verdict, r.Text = Suspicious, "Suspicious: "+evidence+"."
	case r.Unread != nil:
		r.Verdict, r.Text = Unknown, "Inconclusive: the page could not be read ("+r.Unread.Reason+")."
	case v.Target.URL == nil:
		r.Verdict, r.Text = Unknown, "Inconclusive: without its address, the page cannot be looked up in a threat list."
	case len(r.Lists) == 0:
		r.Verdict, r.Text = Unknown, "Inconclusive: a threat list has yet to be installed; run `sitelens data pull phishing`."
	default:
		r.Verdict, r.Text = Clean, "No malware / social engineering / malicious software detected."
	}
	if checked := r.checked(v, redirects); len(checked) > 0 {
		r.Text += " Checked: " + strings.Join(checked, ", ") + "."
	}
}

func (r *Report) checked(v *lookup.Visit, redirects int) (parts []string) {
	for _, list := range r.Lists {
		parts = append(parts, list.Publisher+" as of "+list.AsOf.Format(time.DateOnly))
	}
	if v.Target.URL != nil {
		parts = append(parts, "the address")
	}
	if redirects > 0 {
		parts = append(parts, "its redirects")
	}
	if r.PageRead {
		parts = append(parts, "the page's markup")
	}
	return parts
}
