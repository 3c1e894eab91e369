package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/feed"
)

type feedSettings struct{ rate int }

func (a *app) feedFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "Network", func(f *pflag.FlagSet) {
		f.IntVar(&settings[feedSettings](a).rate, "feed-rate", feed.DefaultRate, "most DNS look-ups a second while the phishing feed is rebuilt")
	})
}

func (a *app) feed() (*feed.Feed, error) {
	return lazy(a, func() (*feed.Feed, error) {
		s, err := a.sources()
		if err != nil {
			return nil, err
		}
		network, err := a.network()
		if err != nil {
			return nil, err
		}
		rate := settings[feedSettings](a).rate
		if rate < 1 {
			return nil, usageError("--feed-rate must be above zero")
		}
		return feed.New(feed.Config{
			Sources: s.Manager, Store: a.existingStore, Lists: s.threats, Resolver: network.Resolver(), Rate: rate, Logger: a.logger(),
		}), nil
	})
}

func (a *app) feedRoutes(s *site) error {
	f, err := a.feed()
	if err == nil {
		s.form.AddFeed(f)
	}
	return err
}

func (a *app) rebuildFeed(ctx context.Context) error {
	f, err := a.feed()
	if err == nil {
		f.Run(ctx)
	}
	return err
}

func (a *app) feedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "feed", Short: "Print the phishing feed as CSV, or rebuild it now", Args: cobra.NoArgs,
		Example: "  sitelens data feed --rebuild --resolver 127.0.0.1\n  sitelens data feed > phishing-domains.csv",
	}
	rebuild := cmd.Flags().Bool("rebuild", false, "look up every listed name now, and print only the counts")
	a.feedFlags(cmd.Flags())
	cmd.RunE = a.withSources(func(ctx context.Context, _ sourceSet, _ []string) error {
		f, err := a.feed()
		if err != nil {
			return err
		}
		if *rebuild {
			return a.rebuildFeedNow(ctx, f)
		}
		edition, err := f.Current(ctx)
		if err != nil {
			return err
		}
		return edition.WriteCSV(a.stdout)
	})
	return cmd
}

func (a *app) rebuildFeedNow(ctx context.Context, f *feed.Feed) error {
	var (
		bar   *progress
		first sync.Once
	)
	summary, err := f.Rebuild(ctx, func(total int) {
		first.Do(func() { bar = a.progress("Names", int64(total)) })
		bar.add(1)
	})
	bar.stop()
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "feed: %d of %d listed names resolve; %d got no answer and keep their last state\n", summary.Resolving, summary.Listed, summary.Unanswered)
	}
	return err
}
