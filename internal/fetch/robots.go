package fetch

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/maypok86/otter/v2"
)

// robotName is the token that robots.txt files address.
const robotName = "sitelens"

// maxRobotsBytes is the least that RFC 9309 has a crawler read.
const maxRobotsBytes = 500 << 10

type robotsRule struct {
	allow   bool
	pattern string
}

type robotsCache = otter.Cache[string, []robotsRule]

func newRobotsCache() *robotsCache {
	return otter.Must(&otter.Options[string, []robotsRule]{
		MaximumWeight:    100_000, // rules
		Weigher:          func(_ string, rules []robotsRule) uint32 { return uint32(len(rules)) + 4 },
		ExpiryCalculator: otter.ExpiryWriting[string, []robotsRule](time.Hour),
	})
}

func (f *Fetcher) checkRobots(ctx context.Context, u *url.URL) error {
	file := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/robots.txt"}
	rules, err := f.robots.Get(ctx, file.String(), otter.LoaderFunc[string, []robotsRule](func(ctx context.Context, _ string) ([]robotsRule, error) {
		return f.loadRobots(ctx, file)
	}))
	if err != nil {
		return err
	}
	if !robotsAllow(rules, u.RequestURI()) {
		return &Error{Reason: RobotsDisallowed}
	}
	return nil
}

// loadRobots follows RFC 9309: a missing file allows everything, and a server
// error forbids everything.
func (f *Fetcher) loadRobots(ctx context.Context, file *url.URL) ([]robotsRule, error) {
	res, err := f.follow(ctx, file, Options{Raw: true})
	if failure, ok := err.(*Error); ok && len(failure.Hops) > 0 && !failure.Retryable() { //nolint:errorlint // follow does not wrap
		return nil, nil
	}
	switch {
	case err != nil:
		return nil, err
	case res.Status >= http.StatusInternalServerError:
		return nil, &Error{Reason: RobotsDisallowed, Detail: "it could not be read", passing: true}
	case res.Status >= http.StatusMultipleChoices:
		return nil, nil
	}
	return parseRobots(res.Body[:min(len(res.Body), maxRobotsBytes)]), nil
}

// parseRobots returns the rules of the groups that name us, else those for "*".
func parseRobots(text string) []robotsRule {
	var (
		ours, everyones          []robotsRule
		forUs, forAll, namedOnce bool
		inRules                  bool
	)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		field, value, _ := strings.Cut(line, ":")
		field, value = strings.ToLower(strings.TrimSpace(field)), strings.TrimSpace(value)
		switch field {
		case "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			product, _, _ := strings.Cut(value, "/")
			forUs = forUs || strings.EqualFold(product, robotName)
			forAll = forAll || value == "*"
			namedOnce = namedOnce || forUs
		case "allow", "disallow":
			inRules = true
			rule := robotsRule{allow: field == "allow", pattern: strings.Clone(unescape(value))}
			if value != "" && forUs {
				ours = append(ours, rule)
			}
			if value != "" && forAll {
				everyones = append(everyones, rule)
			}
		}
	}
	if namedOnce {
		return ours
	}
	return everyones
}

// robotsAllow applies the longest matching rule; Allow wins a tie.
func robotsAllow(rules []robotsRule, uri string) bool {
	uri = unescape(uri)
	best := robotsRule{allow: true}
	for _, rule := range rules {
		outranks := len(rule.pattern) > len(best.pattern) || (len(rule.pattern) == len(best.pattern) && rule.allow)
		if outranks && robotsMatch(rule.pattern, uri) {
			best = rule
		}
	}
	return best.allow
}

// robotsMatch matches a prefix, where "*" is any text and a final "$" the end.
func robotsMatch(pattern, uri string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	parts := strings.Split(pattern, "*")
	uri, ok := strings.CutPrefix(uri, parts[0])
	if !ok {
		return false
	}
	for i, part := range parts[1:] {
		if anchored && i == len(parts)-2 {
			return strings.HasSuffix(uri, part)
		}
		if _, uri, ok = strings.Cut(uri, part); !ok {
			return false
		}
	}
	return !anchored || uri == ""
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}
