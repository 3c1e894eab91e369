package cli

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/offline"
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
		fmt.Fprintf(a.stderr, "%s: %d bad lines: %s\n", path, bad.Count, oneLine(bad.String()))
	}
	return added, err
}

// crawl is a `db build` from a list. Each outcome goes to a journal first, from which a later run goes on.
type crawl struct {
	in               inputFlags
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
	flagGroup(cmd.Flags(), "Input", c.in.declareList)
	cmd.Flags().IntVarP(&c.concurrency, "concurrency", "c", 4*defaultConcurrency, "most domains worked on at once")
	cmd.Flags().BoolVar(&c.replace, "replace", false, replaceUsage)
	cmd.Flags().BoolVar(&c.restart, "restart", false, "forget an interrupted build")
	cmd.Flags().Bool("resume", true, "go on with an interrupted build")
	_ = cmd.Flags().MarkHidden("resume") // the default; it is there because other commands' advice names it
	stored := cmd.Flags().Bool("from-results", false, "take the cached results of the server, and fetch nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		switch {
		case *stored && (len(args) > 0 || c.in.list != ""):
			return usageError("--from-results takes no list")
		case c.concurrency < 1 || c.concurrency > 10_000:
			return usageError("--concurrency must be from 1 to 10000")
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
	args, err := c.in.settle(args, a.stdin)
	if err != nil {
		return err
	}
	path, err := a.domainDatabasePath()
	if err != nil {
		return err
	}
	journal := path + ".build.jsonl"
	err = a.writeDatabase(ctx, c.replace, func(w *domaindb.Writer) (int, error) {
		if err := a.crawlHomePages(ctx, c, args, journal); err != nil {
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

func (a *app) crawlHomePages(ctx context.Context, c *crawl, args []string, journal string) error {
	settings[layerSettings](a).modelOnly = true
	settings[stateSettings](a).cacheAge = 0 // no page comes twice
	lookups, err := a.lookups()
	if err != nil {
		return err
	}
	out := outputFlags{format: formatJSONL, path: journal, resume: !c.restart, overwrite: c.restart}
	sink, err := a.newSink(&out, nil, c.in.list)
	if err != nil {
		return err
	}
	home := analyser{run: func(ctx context.Context, v *lookup.Visit) (report, error) {
		result, err := v.Categories(ctx)
		return report{json: journalRow{Profile: offline.ProfileOf(result.Reading)}}, err
	}}
	bar := a.listProgress(&c.in, args, &out)
	err = runInOrder(ctx, sink.remaining(a.items(&c.in, args), bar), c.concurrency,
		func(ctx context.Context, it item) outcome {
			var name string
			if name, it.err = it.domain(); it.err == nil {
				it.request.URL = name
			}
			o := home.answer(ctx, lookups, it)
			if row, ok := o.json.(journalRow); ok && o.failure == nil {
				o.json = journalRow{name, row.Profile}
			} else {
				o.json = nil
			}
			return o
		},
		func(o outcome, idle bool) error { bar.add(1); return sink.write(o, idle) })
	bar.stop()
	err = sink.finish(err)
	coded, _ := errors.AsType[exitCodeError](err)
	switch {
	case coded.code == exitFailedRows: // every long list has dead domains
		fmt.Fprintf(a.stderr, "%v, and are left out\n", err)
		return nil
	case err != nil && strings.HasPrefix(err.Error(), "cannot resume"):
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
