package dashboard

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"sitelens/internal/adrisk"
	"sitelens/internal/lookup"
	"sitelens/internal/techstack"
	"sitelens/internal/weburl"
	"sitelens/internal/wire"
)

func (d *dashboard) addExplore() {
	d.page("{$}", members, func(r *request) error { return r.redirect("explore") })
	d.page("explore", members, explorePage)
	// A POST, since it spends credits and since a text does not belong in an address.
	d.form("explore", members, d.explore, explorePage)
}

func explorePage(r *request) error { return r.show("explore", "Explore", nil) }

// view is one call of a report, with its reply decoded.
type view[T any] struct {
	exchange
	Reply T
}

// OK reports whether the call was made, and succeeded.
func (e exchange) OK() bool { return e.Status == http.StatusOK }

type report struct {
	// Pattern is the address without its query, for an override. It is empty for a text.
	Pattern      string
	Categories   view[categoriesReply]
	Content      view[wire.Expanded]
	Threats      view[threatReply]
	Company      view[companyReply]
	Technologies view[techstack.Report]
	Audience     view[audienceReply]
	MFA          view[adrisk.MFA]
	COPPA        view[adrisk.COPPA]

	Credits int
	Gaps    []gap
}

// gap is the views that were refused for one reason.
type gap struct {
	Views []string
	exchange
}

// step is a call to make, and where its outcome goes.
type step struct {
	title string
	call  apiCall
	out   *exchange
	reply any
}

func stepOf[T any](title string, v *view[T], path string, params url.Values, pairs ...string) step {
	params = maps.Clone(params)
	for pair := range slices.Chunk(pairs, 2) {
		params.Set(pair[0], pair[1])
	}
	return step{title, apiCall{path, params}, &v.exchange, &v.Reply}
}

// steps lists a report's calls. The first two are made even for a page that cannot be read.
func (rep *report) steps(query string, isURL, refresh bool) []step {
	path, dataType, form, v1 := textPath, "text", url.Values{"query": {query}}, url.Values{"domain": {query}}
	if isURL {
		path, dataType = urlPath, "url"
	}
	if isURL && refresh {
		form.Set("refresh", "1")
		v1.Set("refresh", "1")
	}
	categories := stepOf("Categories", &rep.Categories, path, form, "data_type", dataType, "explain", "1")
	content := stepOf("Content", &rep.Content, path, form, "data_type", dataType, "expanded_categories", "1", "enrichment_model", "standard")
	if !isURL {
		return []step{categories, content}
	}
	return []step{
		categories,
		stepOf("Threats", &rep.Threats, path, form, "data_type", dataType, "expanded_categories", "malware_social_engineering_malicious_software_detection"),
		stepOf("Company", &rep.Company, "/v1/enrich", v1),
		stepOf("Technologies", &rep.Technologies, "/v1/technologies", v1),
		stepOf("Audience", &rep.Audience, "/api/audience/segment.php", form, "format", "structured"),
		stepOf("Made for advertising", &rep.MFA, "/api/mfa/score.php", form),
		stepOf("Children’s privacy", &rep.COPPA, "/api/coppa/score.php", form),
		content,
	}
}

func looksLikeURL(query string) bool {
	return !strings.ContainsFunc(query, unicode.IsSpace) && strings.ContainsAny(strings.TrimRight(query, ".:"), ".:")
}

func (d *dashboard) explore(r *request) error {
	query, kind := r.Field("query"), r.Field("kind")
	if query == "" {
		return lookup.Invalid("paste a URL or some text first")
	}
	isURL := kind == "url" || (kind != "text" && looksLikeURL(query))
	rep := &report{}
	if target, err := weburl.Parse(query); isURL && err == nil {
		rep.Pattern = strings.TrimSuffix(target.URL.Hostname()+target.URL.EscapedPath(), "/")
	}

	// The categories go first, to get the last credit and to spare the other calls a refusal that they would share.
	steps := rep.steps(query, isURL, r.Field("refresh") != "")
	if err := d.take(r, steps[:1]); err != nil {
		return err
	}
	switch {
	case rep.Categories.OK(), rep.Categories.Status == http.StatusUnauthorized: // a plan may lack just this endpoint
	case isURL && rep.Categories.Reason != "":
		steps = steps[:2] // a dead page may still be on a threat list
	default:
		steps = steps[:1]
	}
	if err := d.take(r, steps[1:]); err != nil {
		return err
	}
	rep.sum(steps)
	return r.show("explore", "Explore", rep)
}

// take makes the calls of steps at once, or as fast as the rate limit lets it.
func (d *dashboard) take(r *request, steps []step) error {
	var calls errgroup.Group
	for _, s := range steps {
		calls.Go(func() (err error) {
			// A plan may allow fewer requests a second than a report has calls. Every limit refills within a second.
			for tries := len(steps); ; tries-- {
				*s.out, err = d.call(r, s.call, s.reply)
				if err != nil || s.out.Status != http.StatusTooManyRequests || tries == 0 {
					return err
				}
				select {
				case <-time.After(time.Second):
				case <-r.ctx.Done():
					return r.ctx.Err()
				}
			}
		})
	}
	return calls.Wait()
}

func (rep *report) sum(steps []step) {
	for _, s := range steps {
		if s.out.OK() {
			rep.Credits += max(s.out.Meta.CreditsUsed, 1) // the reply about threats has no meta
			continue
		}
		i := slices.IndexFunc(rep.Gaps, func(g gap) bool { return g.Refusal == s.out.Refusal || (g.Reason != "" && g.Reason == s.out.Reason) })
		if i < 0 {
			i, rep.Gaps = len(rep.Gaps), append(rep.Gaps, gap{exchange: *s.out})
		}
		rep.Gaps[i].Views = append(rep.Gaps[i].Views, s.title)
	}
}
