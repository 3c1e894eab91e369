package adrisk

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

var (
	// refreshSetting matches what follows "refresh" in a setting such as `refresh_rate: 20`.
	refreshSetting = lazyPattern(`(?i)^_?(?:interval|rate|time|timer|sec|secs|seconds|ms|delay|period|every)(?:_?ms)?\\?["']?\s*[:=]\s*\\?["']?(\d+)`)
	reloadsAds     = lazyPattern(`pubads\(\)\.refresh|requestBids|AdvManager\.render|(?i:(?:refresh|reload)_?ad)`)
	timerPeriod    = lazyPattern(`,\s*(\d+)(\s*\*\s*1000)?\s*\)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// refreshSeconds returns the shortest period at which the page says that it reloads its ads or itself, or 0.
func refreshSeconds(p *page.Page) int {
	// Shorter periods are polling, since no ad loads that fast.
	const shortestPeriod = 5
	const maxTimers = 200 // reading one is slow, and real pages have a few
	shortest, timers := 0, 0
	note := func(seconds int) {
		if seconds >= shortestPeriod && (shortest == 0 || seconds < shortest) {
			shortest = seconds
		}
	}
	if p.Refresh != nil && p.Refresh.URL == "" {
		note(p.Refresh.Seconds)
	}
	for _, script := range p.Scripts {
		for _, needle := range [...]string{"efresh", "EFRESH"} {
			for before, rest := range occurrences(script.Inline, needle) {
				if m := refreshSetting().FindStringSubmatch(phrase.Clip(rest, 40)); m != nil && !strings.Contains(strings.ToLower(before[max(0, len(before)-12):]), "min") {
					note(toSeconds(m[1]))
				}
			}
		}
		for _, rest := range occurrences(script.Inline, "setInterval(") {
			if timers++; timers > maxTimers {
				break
			}
			rest = phrase.Clip(rest, 300)
			if call := reloadsAds().FindStringIndex(rest); call != nil {
				if m := timerPeriod().FindStringSubmatch(rest[call[1]:]); m != nil && (m[2] != "" || len(m[1]) > 3) {
					note(toSeconds(m[1]))
				}
			}
		}
	}
	return shortest
}

// toSeconds reads a number of 1,000 or more as milliseconds.
func toSeconds(digits string) int {
	n, _ := strconv.Atoi(digits) // too large a number becomes the largest
	if n >= 1000 {
		return n / 1000
	}
	return n
}
