// Package cli holds the commands, and builds every service from the flags.
// wiring.go lists what each feature adds.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// Exit codes.
const (
	exitError       = 1
	exitUsage       = 2
	exitFailedRows  = 3
	exitInterrupted = 130
)

// version is set by the release build.
var version string

// exitCodeError ends the program with a code other than exitError.
type exitCodeError struct {
	code int
	error
}

func usageError(format string, args ...any) error {
	return exitCodeError{exitUsage, fmt.Errorf(format, args...)}
}

// Main runs one command and returns its exit code.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := newApp(ctx, stdin, stdout, stderr)
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err = errors.Join(err, a.close()); err == nil {
		return 0
	}

	code := exitError
	if coded, ok := errors.AsType[exitCodeError](err); ok {
		code = coded.code
	} else if !a.started {
		code = exitUsage
	} else if ctx.Err() != nil {
		code, err = exitInterrupted, errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "sitelens:", err)
	if code == exitUsage {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return code
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "sitelens",
		Short: "Website categorization and domain intelligence",
		Example: `  sitelens categorize https://example.com/some/page
  sitelens categorize --text "How to proof sourdough overnight"
  sitelens serve`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(applyEnvironment(cmd.Flags()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
			a.started = err == nil
			return err
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetUsageFunc(printUsage)
	a.globalFlags(root.PersistentFlags())
	for _, group := range a.commandGroups() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			rejectUnknownSubcommands(cmd)
			root.AddCommand(cmd)
		}
	}
	return root
}

// rejectUnknownSubcommands is needed because cobra would print the help and exit with 0.
func rejectUnknownSubcommands(cmd *cobra.Command) {
	if !cmd.Runnable() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, sub := range cmd.Commands() {
		rejectUnknownSubcommands(sub)
	}
}

func programVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
