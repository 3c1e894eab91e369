package cli

import (
	"github.com/spf13/cobra"

	"sitelens/internal/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer the look-up commands to an assistant, over the Model Context Protocol",
		Long:  "Offer the look-up commands to an assistant as tools, over the Model Context Protocol on standard input and output.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			lookups, err := a.lookups()
			if err != nil {
				return err
			}
			return mcpserver.Serve(cmd.Context(), a.stdin, a.stdout, programVersion(), lookups, *settings[[]mcpserver.Tool](a))
		},
	}
}
