package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/bulk"
	"sitelens/internal/domaindb"
	"sitelens/internal/lookup"
	"sitelens/internal/offline"
	"sitelens/internal/wire"
)

type databaseSettings struct{ path string }

func (a *app) databaseFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "State", func(f *pflag.FlagSet) {
		f.StringVar(&settings[databaseSettings](a).path, "domain-db", "", "offline database `file` (default: domains.sldb in the data folder)")
	})
}

func (a *app) domainDatabasePath() (string, error) {
	if path := settings[databaseSettings](a).path; path != "" {
		return path, nil
	}
	dir, err := a.dataDir()
	return filepath.Join(dir, "domains.sldb"), err
}

// domainDatabasePathOrNone is "" if there is no data folder, and so no database.
func (a *app) domainDatabasePathOrNone() string {
	path, err := a.domainDatabasePath()
	if err != nil {
		return ""
	}
	return path
}

func (a *app) domainDatabase() *domaindb.Live {
	live, _ := lazy(a, func() (*domaindb.Live, error) { return domaindb.Follow(a.domainDatabasePathOrNone()), nil })
	return live
}

func (a *app) databaseLayer() (lookup.Layer, error) {
	if settings[layerSettings](a).modelOnly {
		return nil, nil
	}
	return offline.Layer(a.domainDatabase(), a.logger()), nil
}

func (a *app) databaseRoutes(s *site) (err error) {
	var subscriptions offline.Subscriptions
	if subscriptions.Store, err = a.store(); err != nil {
		return err
	}
	subscriptions.Parts, err = a.databaseParts()
	s.v1.AddLists(subscriptions)
	return err
}

func (a *app) databaseParts() (p offline.Parts, err error) {
	s, err := a.sources()
	if p.Live, p.Threats = a.domainDatabase(), s.threats; err == nil && a.hasStore() {
		p.Overrides, err = a.overrides()
	}
	return p, err
}

func (a *app) databaseView(ctx context.Context) (offline.View, error) {
	parts, err := a.databaseParts()
	if err != nil {
		return offline.View{}, err
	}
	return parts.Current(ctx)
}

// databasePeers gives the offline database's part in similar domains.
func (a *app) databasePeers() (func(path string) []string, error) {
	parts, err := a.databaseParts()
	return func(path string) []string {
		view, err := parts.Current(context.Background())
		if err != nil {
			return nil // categorization reports a database that does not open
		}
		return view.Peers(path)
	}, err
}

func (a *app) dbCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "db", Short: "Build, search and export the offline database of domains"}
	cmd.AddCommand(a.dbBuildCommand(), a.dbImportCommand(), a.dbLookupCommand(), a.dbExportCommand(), a.dbTokensCommand(),
		&cobra.Command{Use: "info", Short: "Show the database's size and age", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			view, err := a.databaseView(cmd.Context())
			if err != nil {
				return err
			}
			return a.printRows("FILE,DOMAINS,BYTES,BUILT", [][]any{{a.domainDatabasePathOrNone(), view.DB.Len(), view.DB.Size(), view.DB.Built().Format(time.RFC3339)}})
		}})
	return cmd
}

func (a *app) dbLookupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lookup [DOMAIN...]", Short: "Find domains in the database, with no fetch",
		Example: "  sitelens db lookup example.com\n  sitelens db lookup --input visited.txt --format csv",
	}
	var (
		in  bulk.Input
		out = outputOf("db lookup")
	)
	flagGroup(cmd.Flags(), "Input", func(f *pflag.FlagSet) { listFlags(f, &in, "domains") })
	flagGroup(cmd.Flags(), "Output", out.declare)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.settleInput(&in, args); err != nil {
			return err
		}
		if err := a.settleOutput(&out, in); err != nil {
			return err
		}
		view, err := a.databaseView(cmd.Context())
		if err != nil {
			return err
		}
		return a.runJob(cmd.Context(), bulk.Job{
			Input: in, Output: out.Output, Columns: domaindb.Columns(),
			Answer: func(_ context.Context, req lookup.Request) (bulk.Report, error) {
				return findDomain(view, req, out.Format)
			},
		})
	}
	return cmd
}

func domainOf(req lookup.Request) (string, error) {
	name, err := domaindb.Name(req.URL)
	if err != nil {
		return "", lookup.Invalid("%v", err)
	}
	return name, nil
}

func findDomain(view offline.View, req lookup.Request, format string) (bulk.Report, error) {
	host, err := domainOf(req)
	if err != nil {
		return bulk.Report{}, err
	}
	r, found, err := view.Nearest(host)
	if err != nil || !found {
		return bulk.Report{}, cmp.Or[error](err, &lookup.Failure{Code: wire.NotFound, Message: "the domain is not in the database"})
	}
	return recordReport(r, format), nil
}

func recordReport(r domaindb.Record, format string) (rep bulk.Report) {
	if format == bulk.CSV {
		return bulk.Report{Cells: r.Cells()}
	}
	var rank *float64
	if r.Ranked {
		rank = new(float64(r.Rank) / 100)
	}
	v3, v2, filtering := domaindb.Names(r.V3), domaindb.Names(r.V2), domaindb.Names(r.Filtering)
	rep.JSON = struct {
		Domain    string   `json:"domain"`
		V3        []string `json:"iab_v3"`
		V2        []string `json:"iab_v2"`
		Filtering []string `json:"filtering"`
		Personas  []string `json:"personas"`
		Rank      *float64 `json:"open_page_rank"`
		Country   *string  `json:"country"`
		Language  *string  `json:"language"`
	}{r.Domain, v3, v2, filtering, append([]string{}, r.Personas...), rank, wire.OrNull(r.Country), wire.OrNull(r.Language)}
	if format == bulk.Table {
		headings := []string{"Domain", "IAB v3", "IAB v2", "Filtering", "Personas", "Country"}
		for i, values := range [][]string{{r.Domain}, v3, v2, filtering, r.Personas, {r.Country}} {
			if text := strings.Join(values, "; "); text != "" {
				rep.Lines = append(rep.Lines, [2]string{headings[i], text})
			}
		}
	}
	return rep
}

func (a *app) dbExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export", Short: "Write the database as CSV, or some categories as a block list", Args: cobra.NoArgs,
		Example: `  sitelens db export --output domains.csv
  sitelens db export --format rpz --category adult,gambling --output block.rpz`,
	}
	format := cmd.Flags().StringP("format", "f", offline.CSV, "csv, hosts, adguard, rpz or squid")
	filtering := cmd.Flags().StringSlice("category", nil, "web-filtering `categories` to take, by name or id, such as adult or phishing-suspicious")
	iab := cmd.Flags().StringArray("iab", nil, "IAB v3 `category` to take, with those below it; can be repeated")
	path := cmd.Flags().StringP("output", "o", "", "`file` to replace, whole or not at all, in place of standard output")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		view, err := a.databaseView(cmd.Context())
		if err != nil {
			return err
		}
		export, err := view.Export(*format, *filtering, *iab)
		if err != nil {
			return usageError("%w", err)
		}
		if *path == "" || *path == "-" {
			return export.Write(cmd.Context(), a.stdout)
		}
		return exportFile(cmd.Context(), export, *path)
	}
	return cmd
}

// exportFile never lets a resolver that reloads the file see half of it.
func exportFile(ctx context.Context, export offline.Export, path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return usageError("--output must be a regular file; leave it out to write to a pipe")
	}
	if db, err := domaindb.Open(path); err == nil {
		return errors.Join(usageError("--output is an offline database"), db.Close())
	}
	return replaceFile(path, func(w io.Writer) error { return export.Write(ctx, w) })
}
