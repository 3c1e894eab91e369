package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sitelens/internal/store"
)

func (a *app) backupCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy all state to a file, while it is in use", Args: cobra.ExactArgs(1),
		Example: "  sitelens backup sitelens-backup.db",
		RunE:    func(cmd *cobra.Command, args []string) error { return a.backUp(cmd.Context(), args[0], replace) },
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "replace FILE, once the new backup is complete")
	return cmd
}

func (a *app) backUp(ctx context.Context, path string, replace bool) error {
	dir, domainsPath := settings[stateSettings](a).dir, a.domainDatabasePathOrNone()
	if err := checkBackupTarget(path, replace, filepath.Join(dir, store.FileName), domainsPath); err != nil {
		return err
	}
	var domains io.Reader
	switch file, err := os.Open(domainsPath); {
	case err == nil:
		defer file.Close()
		domains = file
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case !a.hasStore():
		return fmt.Errorf("there is no database in %s: give --data-dir or --database", dir)
	}
	db, err := a.store()
	if err != nil {
		return err
	}
	if err := db.Backup(ctx, path, domains); err != nil {
		return err
	}
	return a.reportCopy("Saved", domains != nil, domainsPath)
}

func checkBackupTarget(path string, replace bool, liveFiles ...string) error {
	if path == "-" {
		return usageError("a backup cannot go to standard output: give the name of a file")
	}
	existing, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
		return err
	} else if err != nil {
		return err
	}
	for _, name := range liveFiles {
		if live, err := os.Stat(name); err == nil && os.SameFile(existing, live) {
			return fmt.Errorf("%s is a live database", path)
		}
	}
	switch {
	case !existing.Mode().IsRegular():
		return fmt.Errorf("%s is not a file: give the name of the file to write", path)
	case !replace:
		return fmt.Errorf("%s exists: give another name, or --replace", path)
	}
	return nil
}

// reportCopy names the offline database either way, so that a forgotten --domain-db shows.
func (a *app) reportCopy(verb string, withDomains bool, domainsPath string) error {
	format := "%s the database, and the offline database %s\n"
	if !withDomains {
		format = "%s the database; there was no offline database for %s\n"
	}
	_, err := fmt.Fprintf(a.stdout, format, verb, domainsPath)
	return err
}

func (a *app) restoreCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Load a backup into SQLite or PostgreSQL", Args: cobra.ExactArgs(1),
		Long:    "Load a backup into SQLite or PostgreSQL, whichever it was made from.\n\nStop the servers and workers first.",
		Example: "  sitelens restore sitelens-backup.db --database postgres://sitelens@db/sitelens",
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.restore(cmd.Context(), args[0], replace)
			switch {
			case errors.Is(err, store.ErrInUse):
				return fmt.Errorf("%w: stop it first", err)
			case errors.Is(err, store.ErrNotEmpty):
				return fmt.Errorf("%w: give --replace to discard it", err)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "discard what the database holds")
	return cmd
}

func (a *app) restore(ctx context.Context, path string, replace bool) error {
	file, err := a.open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	backup, err := store.OpenBackup(ctx, file)
	if err != nil {
		return err
	}
	defer backup.Close()
	db, err := a.store()
	if err != nil {
		return err
	}
	withDomains, err := backup.HasAttachment(ctx)
	if err != nil {
		return err
	}
	if withDomains {
		err = a.restoreWithDomains(ctx, db, backup, replace)
	} else {
		err = db.Restore(ctx, backup, replace)
	}
	if err != nil {
		return err
	}
	return a.reportCopy("Restored", withDomains, a.domainDatabasePathOrNone())
}

// restoreWithDomains writes the offline database first and names it last, so that a failure changes neither database.
func (a *app) restoreWithDomains(ctx context.Context, db *store.DB, backup *store.Backup, replace bool) error {
	path, err := a.domainDatabasePath()
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && !replace {
		return fmt.Errorf("%s: %w", path, store.ErrNotEmpty)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return replaceFile(path, func(w io.Writer) error {
		if err := backup.WriteAttachment(ctx, w); err != nil {
			return err
		}
		return db.Restore(ctx, backup, replace)
	})
}

// replaceFile never lets a reader of path see half of what write gives.
func replaceFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(fmt.Sprintf("%s.%d.tmp", path, os.Getpid()))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
