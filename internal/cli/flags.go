package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const groupAnnotation = "group"

// flagGroup adds the flags that define declares to flags, under a title in the help.
func flagGroup(flags *pflag.FlagSet, title string, define func(*pflag.FlagSet)) {
	group := pflag.NewFlagSet(title, pflag.ContinueOnError)
	define(group)
	group.VisitAll(func(f *pflag.Flag) { _ = group.SetAnnotation(f.Name, groupAnnotation, []string{title}) })
	flags.AddFlagSet(group)
}

// applyEnvironment fills each flag that was not given from its SITELENS_ variable.
func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		name := "SITELENS_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !f.Changed && err == nil {
			if setErr := flags.Set(f.Name, value); setErr != nil {
				err = fmt.Errorf("%s: %w", name, setErr)
			}
		}
	})
	return err
}

func printUsage(cmd *cobra.Command) error {
	var b strings.Builder
	usage := cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		usage = cmd.CommandPath() + " COMMAND"
	}
	fmt.Fprintf(&b, "Usage:\n  %s\n", usage)
	if cmd.HasExample() {
		fmt.Fprintf(&b, "\nExamples:\n%s\n", cmd.Example)
	}
	printCommands(&b, cmd)
	printFlags(&b, cmd)
	b.WriteString("\nEvery flag can also be set by a variable: --data-dir is SITELENS_DATA_DIR.\n")
	_, err := fmt.Fprint(cmd.OutOrStderr(), b.String())
	return err
}

func printCommands(b *strings.Builder, cmd *cobra.Command) {
	for _, group := range append(slices.Clone(cmd.Groups()), &cobra.Group{}) {
		heading := fmt.Sprintf("\n%s:\n", cmp.Or(group.Title, "Commands"))
		if group.ID == "" && len(cmd.Groups()) > 0 {
			heading = "\nOther commands:\n"
		}
		for _, sub := range cmd.Commands() {
			if sub.GroupID == group.ID && sub.IsAvailableCommand() {
				fmt.Fprintf(b, "%s  %-12s %s\n", heading, sub.Name(), sub.Short)
				heading = ""
			}
		}
	}
}

// printFlags lists the command's own flags first, then those of every command.
func printFlags(b *strings.Builder, cmd *cobra.Command) {
	for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		groups := map[string]*pflag.FlagSet{}
		var titles []string
		flags.VisitAll(func(f *pflag.Flag) {
			title := strings.Join(append(slices.Clone(f.Annotations[groupAnnotation]), "Flags"), " ")
			title = strings.Replace(title, " Flags", " flags", 1)
			if groups[title] == nil {
				groups[title], titles = pflag.NewFlagSet(title, pflag.ContinueOnError), append(titles, title)
			}
			groups[title].AddFlag(f)
		})
		slices.Sort(titles)
		for _, title := range titles {
			fmt.Fprintf(b, "\n%s:\n%s", title, groups[title].FlagUsagesWrapped(110))
		}
	}
}
