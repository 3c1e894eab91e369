package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"sitelens/internal/bulk"
)

const (
	defaultConcurrency = 64
	maxConcurrency     = 10_000
)

// listFlags declares the flags that read a list of what, such as "URLs".
func listFlags(f *pflag.FlagSet, in *bulk.Input, what string) {
	f.StringVarP(&in.List, "input", "i", "", "TXT, CSV, JSON or JSONL `file` of "+what+"; - is standard input")
	f.StringVar(&in.Column, "column", "", "`name` of the column or key to read (default: url, domain, website and the like)")
}

func checkConcurrency(n int) error {
	if n < 1 || n > maxConcurrency {
		return usageError("--concurrency must be from 1 to %d", maxConcurrency)
	}
	return nil
}

// settleInput adds the arguments to in and checks it. With nothing else to read, it takes a list piped to standard input.
func (a *app) settleInput(in *bulk.Input, args []string) error {
	in.URLs, in.Open = args, a.open
	if slices.Equal(args, []string{bulk.StandardStream}) && in.List == "" {
		in.List, in.URLs = bulk.StandardStream, nil
	}
	if len(in.URLs)+len(in.HTML)+len(in.Texts) == 0 && in.List == "" {
		if isTerminal(a.stdin) {
			return usageError("give a URL, or a file of them with --input")
		}
		in.List = bulk.StandardStream
	}
	for _, arg := range in.URLs {
		// Such a name is also a valid host, and would be looked up as one.
		if flag := flagForFile(arg); flag != "" && isFile(arg) {
			return usageError("%s is a file: read it with %s %[1]s", arg, flag)
		}
	}
	switch {
	case len(in.HTML) > 0 && len(in.URLs) > 0 && len(in.HTML)+len(in.URLs) > 2:
		return usageError("with --html, an argument is that page's URL: give one of each")
	case in.List == "" && in.TextRows:
		return usageError("--text-rows reads a list: give it with --input, or one text with --text")
	case in.List != "" && in.List != bulk.StandardStream:
		_, err := os.Stat(in.List) // before an output file is made
		return err
	}
	return nil
}

func flagForFile(name string) string {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".html", ".htm":
		return "--html"
	case ".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx":
		return "--input"
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

type outputFlags struct {
	bulk.Output
	overwrite bool
}

func outputOf(command string) outputFlags { return outputFlags{Output: bulk.Output{Command: command}} }

func (out *outputFlags) declare(f *pflag.FlagSet) {
	f.StringVarP(&out.Format, "format", "f", "", "table, jsonl or csv (default: table on a terminal, csv for a .csv file, else jsonl)")
	f.StringVarP(&out.Path, "output", "o", "", "`file` to write in place of standard output")
	f.BoolVar(&out.Resume, "resume", false, "go on after the rows that --output already has")
	f.BoolVar(&out.overwrite, "overwrite", false, "replace what --output already has")
}

// settleOutput chooses the format, and refuses to write over what the user may still need.
func (a *app) settleOutput(out *outputFlags, in bulk.Input) error {
	out.Stdout, out.Format = a.stdout, strings.ToLower(out.Format)
	if out.Path == bulk.StandardStream {
		out.Path = ""
	}
	switch {
	case out.Format != "":
	case strings.EqualFold(filepath.Ext(out.Path), ".csv"):
		out.Format = bulk.CSV
	case out.Path == "" && isTerminal(a.stdout):
		out.Format = bulk.Table
	default:
		out.Format = bulk.JSONL
	}
	switch {
	case !slices.Contains([]string{bulk.Table, bulk.JSONL, bulk.CSV}, out.Format):
		return usageError("--format must be table, jsonl or csv")
	case out.Resume && (out.Path == "" || out.Format == bulk.Table || out.overwrite):
		return usageError("--resume needs --output, in the format jsonl or csv, and no --overwrite")
	case !out.HasRows():
	case a.reads(in, out.Path):
		return usageError("--output is the input file")
	case !out.Resume && !out.overwrite:
		return usageError("%s already has rows: add --resume to go on after them, or --overwrite", out.Path)
	}
	return nil
}

// reads reports whether the file at path is one of in's, by whatever name.
func (a *app) reads(in bulk.Input, path string) bool {
	target, _ := os.Stat(path)
	return slices.ContainsFunc(append([]string{in.List}, in.HTML...), func(source string) bool {
		info, _ := os.Stat(source)
		if stdin, ok := a.stdin.(*os.File); ok && source == bulk.StandardStream {
			info, _ = stdin.Stat()
		}
		return os.SameFile(info, target)
	})
}

// runJob shows a bar for a list whose rows do not go to the terminal themselves, and gives the job an exit code.
func (a *app) runJob(ctx context.Context, job bulk.Job) error {
	if job.Input.List != "" && job.Concurrency > 0 && isTerminal(a.stderr) && (job.Output.Path != "" || !isTerminal(a.stdout)) {
		bar := a.progress("Rows", job.Input.Count())
		defer bar.stop()
		job.Progress = func() { bar.add(1) }
	}
	counts, err := job.Run(ctx)
	switch {
	case errors.Is(err, context.Canceled) && job.Output.Path != "" && job.Output.Format != bulk.Table:
		return exitCodeError{exitInterrupted, errors.New("interrupted; run the same command with --resume to go on")}
	case err != nil:
		return err
	case counts.Rows == 0:
		return errors.New("the input has no rows")
	case counts.Failed > 0:
		return exitCodeError{exitFailedRows, fmt.Errorf("%d of %d inputs failed", counts.Failed, counts.Rows)}
	}
	return nil
}
