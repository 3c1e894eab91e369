package testenv

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var fixSeed = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return nil
	}
	return flag.Set("rapid.seed", "1")
})

// Property checks a property on the same inputs at every run. RAPID_SEED chooses others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	Check(t, fixSeed())
	rapid.Check(t, property)
}
