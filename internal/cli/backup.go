package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sitelens/internal/store"
)

func (a *app) backupCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy the database to a file, while it is in use", Args: cobra.ExactArgs(1),
		Example: "  sitelens backup sitelens-backup.db",
		RunE: func(cmd *cobra.Command, args []string) error {
			path, dir := args[0], settings[stateSettings](a).dir
			if !a.hasStore() {
				return fmt.Errorf("there is no database in %s: give --data-dir or --database", dir)
			}
			if existing, err := os.Stat(path); err == nil {
				if live, err := os.Stat(filepath.Join(dir, store.FileName)); err == nil && os.SameFile(existing, live) {
					return fmt.Errorf("%s is the live database", path)
				}
				if !existing.Mode().IsRegular() {
					return fmt.Errorf("%s is not a file: give the name of the file to write", path)
				}
				if !replace {
					return fmt.Errorf("%s exists: give another name, or --replace", path)
				}
			}
			db, err := a.store()
			if err != nil {
				return err
			}
			return db.Backup(cmd.Context(), path)
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "replace FILE, once the new backup is complete")
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Load a backup into SQLite or PostgreSQL", Args: cobra.ExactArgs(1),
		Long:    "Load a backup into SQLite or PostgreSQL, whichever it was made from.\n\nStop the servers and workers first.",
		Example: "  sitelens restore sitelens-backup.db --database postgres://sitelens@db/sitelens",
		RunE: func(cmd *cobra.Command, args []string) error {
			backup, err := a.open(args[0])
			if err != nil {
				return err
			}
			defer backup.Close()
			db, err := a.store()
			if err != nil {
				return err
			}
			if err = db.Restore(cmd.Context(), backup, replace); errors.Is(err, store.ErrNotEmpty) {
				err = fmt.Errorf("%w: give --replace to discard all that it holds", err)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "discard what the database holds")
	return cmd
}
