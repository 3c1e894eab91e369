package ut1

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitelens/internal/sources"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/testenv"
	"sitelens/internal/weburl"
)

func FuzzList(f *testing.F) {
	for _, seed := range []string{"bets.example\n", "# note\r\n.WWW.Bets.example.\r\n\r\nnot a host\nbücher.example", "192.0.2.7\n"} {
		f.Add(seed)
	}
	m := sourcestest.Manager(f)
	handle := sources.Register(m, Source())
	root := f.TempDir()
	testenv.Check(f, os.Mkdir(filepath.Join(root, "gambling"), 0o700))
	f.Fuzz(func(t *testing.T, file string) {
		testenv.Check(t, os.WriteFile(filepath.Join(root, "gambling", "domains"), []byte("first.example\n"+file), 0o600))
		if _, err := m.ForceImport(t.Context(), handle.Name(), root); err != nil {
			return
		}
		stored, err := handle.Get(t.Context())
		testenv.Check(t, err)
		for line := range strings.Lines(file) {
			host, err := weburl.Host(strings.TrimSpace(line))
			if err != nil {
				continue
			}
			if found := stored.Value.Find(host); len(found) != 1 || found[0].Folder != "gambling" {
				t.Errorf("%q came back as %+v", line, found)
			}
		}
		if found := stored.Value.Find("unlisted.invalid"); len(found) > 0 && !strings.Contains(strings.ToLower(file), "unlisted") {
			t.Errorf("a host that is not listed came back as %+v", found)
		}
	})
}
