package cli

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/bulk"
	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/offline"
	"sitelens/internal/table"
)

// writeDatabase lets fill add records, and then puts the new file in place.
func (a *app) writeDatabase(ctx context.Context, replace bool, fill func(*domaindb.Writer) (added int, err error)) error {
	path, err := a.domainDatabasePath()
	if err != nil {
		return err
	}
	w, err := domaindb.Create(path)
	if err != nil {
		return err
	}
	defer w.Close()
	added, err := fill(w)
	if err != nil {
		return err
	}
	if added == 0 {
		return errors.New("there is no categorized home page to add; the database is unchanged")
	}
	total, err := w.Commit(ctx, replace)
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "Added %d domains; %s now has %d\n", added, path, total)
	}
	return err
}

const replaceUsage = "drop the domains that the database already has"

func (a *app) dbImportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "import FILE...", Short: "Add the rows of 13-column CSV files, plain or gzipped", Args: cobra.MinimumNArgs(1)}
	replace := cmd.Flags().Bool("replace", false, replaceUsage)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return a.writeDatabase(cmd.Context(), *replace, func(w *domaindb.Writer) (total int, _ error) {
			for _, path := range paths {
				added, err := a.importDomains(cmd.Context(), w, path)
				if err != nil {
					return 0, fmt.Errorf("%s: %w; the database is unchanged", path, err)
				}
				total += added
			}
			return total, nil
		})
	}
	return cmd
}

func (a *app) importDomains(ctx context.Context, w *domaindb.Writer, path string) (int, error) {
	file, err := a.open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		if r, err = gzip.NewReader(bufio.NewReader(file)); err != nil {
			return 0, err
		}
	}
	added, bad, err := w.ImportCSV(ctx, r)
	if bad.Count > 0 {
		fmt.Fprintf(a.stderr, "%s: %d bad lines: %s\n", path, bad.Count, table.OneLine(bad.String()))
	}
	return added, err
}

// crawl is a `db build` from a list. Each outcome goes to a journal first, from which a later run goes on.
type crawl struct {
	in               bulk.Input
	concurrency      int
	replace, restart bool
}

// journalRow is the part of a journal's line that follows the input and its status.
type journalRow struct {
	Domain  string            `json:"domain"`
	Profile *domaindb.Profile `json:"profile"`
}

func (a *app) dbBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "build [DOMAIN...]", Short: "Add the home pages of a list of domains, or those that the server has already read",
		Long: "Add the home pages of a list of domains, or those that the server has already read.\nAfter an interrupt, the same command goes on where it stopped.",
		Example: `  sitelens db build --input domains.txt --concurrency 500
  sitelens db build --from-results`,
	}
	var c crawl
	flagGroup(cmd.Flags(), "Input", func(f *pflag.FlagSet) { listFlags(f, &c.in, "domains") })
	cmd.Flags().IntVarP(&c.concurrency, "concurrency", "c", 4*defaultConcurrency, "most domains worked on at once")
	cmd.Flags().BoolVar(&c.replace, "replace", false, replaceUsage)
	cmd.Flags().BoolVar(&c.restart, "restart", false, "forget an interrupted build")
	cmd.Flags().Bool("resume", true, "go on with an interrupted build")
	_ = cmd.Flags().MarkHidden("resume") // the default; it is there because other commands' advice names it
	stored := cmd.Flags().Bool("from-results", false, "take the cached results of the server, and fetch nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		switch {
		case *stored && (len(args) > 0 || c.in.List != ""):
			return usageError("--from-results takes no list")
		case !*stored:
			return a.buildFromList(ctx, &c, args)
		}
		db, err := a.store()
		if err != nil {
			return err
		}
		checker, err := a.checker()
		if err != nil {
			return err
		}
		return a.writeDatabase(ctx, c.replace, func(w *domaindb.Writer) (int, error) { return offline.AddStored(ctx, db, checker, w) })
	}
	return cmd
}

func (a *app) buildFromList(ctx context.Context, c *crawl, args []string) error {
	if err := cmp.Or(checkConcurrency(c.concurrency), a.settleInput(&c.in, args)); err != nil {
		return err
	}
	path, err := a.domainDatabasePath()
	if err != nil {
		return err
	}
	journal := path + ".build.jsonl"
	err = a.writeDatabase(ctx, c.replace, func(w *domaindb.Writer) (int, error) {
		if err := a.crawlHomePages(ctx, c, journal); err != nil {
			return 0, err
		}
		added, err := addJournal(w, journal)
		if err == nil && added == 0 {
			err = os.Remove(journal) // or the next run would take the failures for done
		}
		return added, err
	})
	if err != nil {
		return err
	}
	return os.Remove(journal)
}

func (a *app) crawlHomePages(ctx context.Context, c *crawl, journal string) error {
	settings[layerSettings](a).modelOnly = true
	settings[stateSettings](a).cacheAge = 0 // no page comes twice
	lookups, err := a.lookups()
	if err != nil {
		return err
	}
	err = a.runJob(ctx, bulk.Job{
		Input: c.in, Output: bulk.Output{Format: bulk.JSONL, Path: journal, Resume: !c.restart}, Concurrency: c.concurrency,
		Answer: func(ctx context.Context, req lookup.Request) (bulk.Report, error) {
			name, err := domainOf(req)
			if err != nil {
				return bulk.Report{}, err
			}
			result, err := lookups.Categorize(ctx, lookup.Request{URL: name})
			return bulk.Report{JSON: journalRow{name, offline.ProfileOf(result.Reading)}}, err
		},
	})
	coded, _ := errors.AsType[exitCodeError](err)
	switch {
	case coded.code == exitFailedRows: // every long list has dead domains
		fmt.Fprintf(a.stderr, "%v, and are left out\n", err)
		return nil
	case errors.Is(err, bulk.ErrOtherRows):
		return fmt.Errorf("%w; add --restart to forget that build", err)
	}
	return err
}

func addJournal(w *domaindb.Writer, path string) (added int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	for rows := json.NewDecoder(bufio.NewReaderSize(file, 1<<20)); rows.More(); {
		var row journalRow
		if err := rows.Decode(&row); err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
		if row.Profile != nil {
			if err := w.Add(domaindb.Record{Domain: row.Domain, Profile: row.Profile}); err != nil {
				return 0, err
			}
			added++
		}
	}
	return added, nil
}
