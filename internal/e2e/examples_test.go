package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

func TestExamples(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://kitchen.example/", soupPage())
	n := in.serve()
	for needs, command := range map[string][]string{
		"curl": {"sh", "categorize.sh"}, "python3": {"python3", "categorize.py"}, "node": {"node", "categorize.mjs"}, "go": {"go", "run", "./go"},
	} {
		t.Run(needs, func(t *testing.T) {
			testenv.Program(t, needs)
			for key, want := range map[string]string{operatorKey: "Food & Drink", "wrong": "invalid or missing API key"} {
				cmd := exec.Command(command[0], append(command[1:], "kitchen.example")...)
				cmd.Dir = filepath.Join(testenv.Root(t), "examples")
				cmd.Env = append(os.Environ(), "SITELENS_URL="+n.url, "SITELENS_KEY="+key, "no_proxy=127.0.0.1")
				if out, err := cmd.CombinedOutput(); (err == nil) != (key == operatorKey) || !strings.Contains(string(out), want) {
					t.Errorf("with the key %s: %v\n%s", key, err, out)
				}
			}
		})
	}
}
