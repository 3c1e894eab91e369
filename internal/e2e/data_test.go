package e2e

import (
	"strings"
	"testing"
)

func TestImportThatLooksCutShortKeepsTheCopy(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	whole := strings.Join(numberedSites(100), "\n") + "\n"
	in.run("data", "import", "phishing", in.write("whole.txt", whole))
	for cause, part := range map[string]string{
		"under half":       strings.Join(numberedSites(49), "\n") + "\n",
		"middle of a line": whole[:len(whole)*9/10],
	} {
		if r := in.try("", "data", "import", "phishing", in.write("part.txt", part)); r.code != 1 || !strings.Contains(r.stderr, cause) {
			t.Errorf("want %q, got %+v", cause, r)
		}
	}
	if out := in.run("data", "import", "phishing", "whole.txt"); !strings.Contains(out, "already current, 100 entries") {
		t.Errorf("the copy did not stay: %s", out)
	}
	in.run("data", "import", "phishing", in.write("fewer.txt", strings.Join(numberedSites(60), "\n")+"\n"))
	in.run("data", "import", "phishing", "--force", in.write("few.txt", "a.example\nb.example\nc.example"))
	in.run("data", "import", "phishing", in.write("edited.txt", "a.example"))
}
