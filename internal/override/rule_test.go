package override

import (
	"testing"

	"sitelens/internal/store"
	"sitelens/internal/weburl"
)

// The pattern that a list shows must lead to the same rule, or it could be neither imported nor removed.
func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"WWW.Paper.example/food/", "*.BÜCHER.example.", "https://a.example/x/../caf%C3%A9/*", "a.example/50%25%20off/a%3Fb%23c", "[2001:db8::1]/x", "http://intranet"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		rule, err := place("", pattern, "")
		if err != nil {
			return
		}
		if again, err := place("", rule.typed(), string(rule.Scope)); err != nil || again.ID != rule.ID {
			t.Fatalf("%q is shown as %q, which reads as %q, %v", pattern, rule.Pattern, again.Pattern, err)
		}
		target, err := weburl.Parse(rule.typed())
		if err != nil || len(newSet([]store.Override{rule.row()}, 1).Covering(target.Hostname(), target.Path)) != 1 {
			t.Errorf("%q does not cover itself: %v", rule.Pattern, err)
		}
	})
}
