package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

func TestCategorizeTakesEveryKindOfInput(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://kitchen.example/", soupPage())
	in.write("saved.html", soupPage())
	in.write("sites.csv", "Our sites\n\nName;Website\nKitchen;kitchen.example\n")

	for _, c := range []struct {
		stdin string
		args  []string
	}{
		{"", []string{"kitchen.example"}},
		{"", []string{"--text", soupText}},
		{"", []string{"--html", "saved.html", "https://unfetched.example/"}},
		{"", []string{"--input", "sites.csv"}},
		{"kitchen.example\n", nil},
		{soupText, []string{"--text", "-"}},
		{soupPage(), []string{"--html", "-"}},
		{`{"text":"` + soupText + `"}`, []string{"--text-rows"}},
	} {
		r := in.try(c.stdin, append([]string{"categorize"}, c.args...)...)
		rows := jsonLines(t, r.stdout)
		if r.code != 0 || len(rows) != 1 {
			t.Fatalf("%v: %+v", c.args, r)
		}
		rows[0].has("status", "ok", "categories.0.name", "Food & Drink*", "language", "en")
	}
	if table := in.run("categorize", "--format", "table", "kitchen.example"); !strings.Contains(table, "IAB v3") || !strings.Contains(table, "Food & Drink") {
		t.Errorf("table:\n%s", table)
	}
	if _, err := os.Stat(in.env["SITELENS_DATA_DIR"]); err == nil {
		t.Error("categorize created a data folder")
	}
}

func TestExitCodesAndFailedRows(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://kitchen.example/", soupPage())
	in.write("kept.jsonl", "earlier results\n")

	r := in.try("down.example\n=cmd()\nkitchen.example\n", "categorize", "--format", "csv")
	lines := strings.Split(r.stdout, "\n")
	if r.code != 3 || len(lines) != 5 || !strings.Contains(lines[1], "proxy_error") ||
		!strings.HasPrefix(lines[2], "'=cmd(),failed") || !strings.HasPrefix(lines[3], "kitchen.example,ok") {
		t.Errorf("%+v", r)
	}
	for args, want := range map[string]int{
		"categorize --input missing.txt": 1, "categorize --format yaml a.example": 2, "categorize --bogus": 2, "bogus": 2,
		"categorize --allow-network x a.example": 2, "categorize -o kept.jsonl kitchen.example": 2, "categorize kept.jsonl": 2,
		"categorize -o kept.jsonl --resume kitchen.example": 1, "--help": 0, "--version": 0, "completion bash": 0,
	} {
		if r := in.try("", strings.Fields(args)...); r.code != want {
			t.Errorf("%s: exit code %d, want %d: %s", args, r.code, want, r.stderr)
		}
	}
	if got := in.read("kept.jsonl"); got != "earlier results\n" {
		t.Errorf("an existing output was changed to %q", got)
	}
}

func TestResumeFinishesAnInterruptedRunInOrder(t *testing.T) {
	t.Parallel()
	for _, output := range []string{"out.csv", "out.jsonl"} {
		in := newInstall(t)
		var list strings.Builder
		for i := range 40 {
			fmt.Fprintf(&list, "https://paper.example/%d\n", i)
		}
		in.write("list.txt", list.String())
		in.web.Handle("https://paper.example", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, soupPage()) })
		in.web.Handle("https://paper.example/3", http.NotFound)
		in.web.Handle("https://paper.example/20", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		args := []string{"categorize", "--input", "list.txt", "--output", output, "--resume"}

		p := in.start(args...)
		testenv.Eventually(t, "the rows before the stalled one are written", func() bool {
			data, _ := os.ReadFile(filepath.Join(in.dir, output))
			return strings.Contains(string(data), "example/19")
		})
		if code := p.stop(); code != 130 || !strings.Contains(p.output(), "--resume") {
			t.Fatalf("exit code %d: %s", code, p.output())
		}
		partial := in.read(output)
		in.write(output, partial[:len(partial)-20]) // as a kill in the middle of a write leaves it
		in.web.HTML("https://paper.example/20", soupPage())

		if r := in.try("", args...); r.code != 3 || !strings.Contains(r.stderr, "1 of 40") {
			t.Errorf("resuming: %+v", r)
		}
		if hits := in.web.Hits("https://paper.example/5"); hits != 1 {
			t.Errorf("a finished row was fetched %d times", hits)
		}
		in.try("", "categorize", "--input", "list.txt", "--output", "whole-"+output)
		if in.read(output) != in.read("whole-"+output) {
			t.Errorf("the resumed output differs from that of one run:\n%s", in.read(output))
		}
	}
}

func TestResumeRefusesAnotherCommandsRows(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://kitchen.example/", soupPage())
	for _, output := range []string{"out.csv", "out.jsonl"} {
		in.run("categorize", "kitchen.example", "-o", output)
		earlier := in.read(output)
		r := in.try("", "mfa", "kitchen.example", "-o", output, "--resume")
		if r.code != 1 || !strings.Contains(r.stderr, "cannot resume") || in.read(output) != earlier {
			t.Errorf("%s: %+v", output, r)
		}
	}
}

func TestAnOutputIsReplacedOnlyByNewRows(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.write("texts.txt", soupText+"\n"+footballText+"\n")
	in.write("first.txt", soupText+"\n")
	in.write("saved.html", soupPage())
	in.run("categorize", "--text-rows", "-i", "texts.txt", "-o", "out.jsonl")
	earlier := in.read("out.jsonl")

	for args, want := range map[string]string{
		"-i texts.txt --column nothing -o out.jsonl --overwrite": "no header row",
		"--html missing.html -o out.jsonl --overwrite":           "missing.html",
		"--html saved.html -o ./saved.html --overwrite":          "is the input file",
		"--text-rows -i first.txt -o out.jsonl --resume":         "more rows than the input",
	} {
		if r := in.try("", strings.Fields("categorize "+args)...); r.code == 0 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %+v", args, r)
		}
		if in.read("out.jsonl") != earlier || in.read("saved.html") != soupPage() {
			t.Fatalf("%s changed a file", args)
		}
	}
	in.run("categorize", "--text-rows", "-i", "first.txt", "-o", "out.jsonl", "--overwrite")
	if first, _, _ := strings.Cut(earlier, "\n"); in.read("out.jsonl") != first+"\n" {
		t.Errorf("after --overwrite: %s", in.read("out.jsonl"))
	}
}
