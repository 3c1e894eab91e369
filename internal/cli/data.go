package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sitelens/internal/feed"
	"sitelens/internal/sources"
	"sitelens/internal/table"
)

func (a *app) dataCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "data", Short: "Download, import and list threat lists, ranks and taxonomies"}
	cmd.AddCommand(a.dataPullCommand(), a.dataImportCommand(), a.feedCommand(),
		&cobra.Command{Use: "list", Short: "List the sources, with the size and age of each copy", Args: cobra.NoArgs, RunE: a.withSources(a.listSources)},
		&cobra.Command{
			Use: "remove SOURCE", Short: "Delete a source's copy", Args: cobra.ExactArgs(1),
			RunE: a.withSources(func(ctx context.Context, s sourceSet, args []string) error { return s.Remove(ctx, args[0]) }),
		},
	)
	return cmd
}

// withSources creates the database if need be.
func (a *app) withSources(run func(ctx context.Context, s sourceSet, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.sources()
		if err != nil {
			return err
		}
		if _, err := a.store(); err != nil {
			return err
		}
		if err = run(cmd.Context(), s, args); errors.Is(err, sources.ErrUnknown) {
			return usageError("%w", err)
		}
		return err
	}
}

func (a *app) dataImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import SOURCE PATH...", Short: "Replace a source's copy with files, a folder or an archive", Args: cobra.MinimumNArgs(2),
		Example: `  sitelens data import phishing phishing-domains-ACTIVE.txt
  sitelens data import blocklist ours.txt partner.csv
  sitelens data import ut1 blacklists.tar.gz`,
	}
	force := cmd.Flags().Bool("force", false, "accept files that have shrunk by over half, or that look cut short")
	cmd.RunE = a.withSources(func(ctx context.Context, s sourceSet, args []string) error {
		install := s.Import
		if *force {
			install = s.ForceImport
		}
		outcome, err := install(ctx, args[0], args[1:]...)
		return a.printOutcome(args[0], outcome, err)
	})
	return cmd
}

func (a *app) dataPullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [SOURCE...]",
		Short: "Download the sources that have changed",
		Long: `Download the sources that have changed.

With no name it pulls the default sources and those pulled before, and leaves
what you imported alone. A download that fails keeps the last good copy.`,
		Example: "  sitelens data pull\n  sitelens data pull phishtank\n  sitelens data pull rank --source-url rank=https://tranco-list.eu/top-1m.csv.zip",
	}
	force := cmd.Flags().Bool("force", false, "download even an unchanged copy, and accept one that has shrunk by over half")
	cmd.RunE = a.withSources(func(ctx context.Context, s sourceSet, names []string) (err error) {
		if len(names) == 0 {
			if names, err = automaticSources(ctx, s); err != nil {
				return err
			}
		}
		var failures []error
		for _, name := range names {
			var bar *progress
			outcome, err := s.Pull(ctx, name, sources.PullOptions{Force: *force, Progress: func(body io.Reader, size int64) io.Reader {
				bar = a.progress(name+", bytes", max(size, 0))
				return countingReader{body, bar}
			}})
			bar.stop()
			failures = append(failures, a.printOutcome(name, outcome, err))
		}
		return errors.Join(failures...)
	})
	return cmd
}

func automaticSources(ctx context.Context, s sourceSet) (names []string, err error) {
	all, err := s.List(ctx)
	for _, status := range all {
		if status.Automatic {
			names = append(names, status.Name)
		}
	}
	if err == nil && len(names) == 0 {
		err = errors.New("there is nothing to pull: --offline allows only the addresses given by --source-url, and imported sources are pulled only by name")
	}
	return names, err
}

type countingReader struct {
	r   io.Reader
	bar *progress
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.bar.add(n)
	return n, err
}

func (a *app) printOutcome(name string, outcome sources.Outcome, err error) error {
	for _, problem := range outcome.Problems {
		fmt.Fprintln(a.stderr, problem)
	}
	switch {
	case errors.Is(err, sources.ErrUnknown):
		return err
	case err != nil:
		return fmt.Errorf("%s is unchanged: %w", name, err)
	}
	state := "already current"
	if outcome.Changed {
		state = "installed"
	}
	_, err = fmt.Fprintf(a.stdout, "%s: %s, %d entries, %d rejected\n", name, state, outcome.Entries, outcome.Rejected)
	return err
}

func (a *app) listSources(ctx context.Context, s sourceSet, _ []string) error {
	all, err := s.List(ctx)
	if err != nil {
		return err
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	built, err := db.Source(ctx, feed.Name)
	if err != nil {
		return err
	}
	all = append(all, sources.Status{Info: sources.Info{Name: feed.Name, Title: "Listed names that resolve; built by serve"}, Copy: built})
	var rows [][]any
	for _, status := range all {
		row := []any{status.Name, "-", "-", "not installed", "-", status.Title}
		if c := status.Copy; status.Installed() {
			row = []any{status.Name, c.Entries, c.Rejected, age(c.CheckedAt), c.Origin, status.Title}
		}
		note := cmp.Or(status.Terms, "-")
		if status.Copy.Failure != "" {
			note = "FAILED " + age(status.Copy.FailedAt) + " ago: " + table.OneLine(status.Copy.Failure)
		}
		rows = append(rows, append(row, note))
	}
	return a.printRows("SOURCE,ENTRIES,REJECTED,AGE,FROM,CONTENTS,NOTE", rows)
}

func age(t time.Time) string {
	switch d := time.Since(t); {
	case t.IsZero():
		return "-"
	case d < 2*time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}
