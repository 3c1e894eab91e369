package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/bulk"
	"sitelens/internal/mcpserver"
	"sitelens/internal/report"
)

// analysis is a command that answers one question about each of its inputs.
type analysis struct {
	// takesText adds --text and --text-rows.
	takesText bool
	// prepare runs once, after the flags are read.
	prepare func() (report.Analyser, error)
}

// analysisCommand completes cmd, which has its name, help and own flags, with lists, pipes,
// formats, progress, resuming and exit codes. It also offers cmd as an MCP tool.
func (a *app) analysisCommand(cmd *cobra.Command, an analysis) *cobra.Command {
	tools := settings[[]mcpserver.Tool](a)
	*tools = append(*tools, mcpserver.Tool{Name: cmd.Name(), Description: cmd.Short + ".", TakesText: an.takesText, Prepare: an.prepare})

	var (
		in          bulk.Input
		out         = outputOf(cmd.Name())
		concurrency int
	)
	flagGroup(cmd.Flags(), "Input", func(f *pflag.FlagSet) {
		listFlags(f, &in, "URLs")
		f.StringArrayVar(&in.HTML, "html", nil, "`file` of a saved page to read in place of fetching; - is standard input. Its URL may be the one argument")
		if an.takesText {
			f.StringArrayVarP(&in.Texts, "text", "t", nil, "`text` to look at; - is standard input")
			f.BoolVar(&in.TextRows, "text-rows", false, "the rows of the input are texts, not URLs")
		}
		f.IntVarP(&concurrency, "concurrency", "c", defaultConcurrency, "most inputs worked on at once")
	})
	flagGroup(cmd.Flags(), "Output", out.declare)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.settleInput(&in, args); err != nil {
			return err
		}
		if err := a.settleOutput(&out, in); err != nil {
			return err
		}
		if err := checkConcurrency(concurrency); err != nil {
			return err
		}
		lookups, err := a.lookups()
		if err != nil {
			return err
		}
		analyser, err := an.prepare()
		if err != nil {
			return err
		}
		return a.runJob(cmd.Context(), bulk.Job{
			Input: in, Output: out.Output, Columns: analyser.Columns, Answer: analyser.With(lookups), Concurrency: concurrency,
		})
	}
	return cmd
}
