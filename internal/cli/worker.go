package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitelens/internal/batch"
	"sitelens/internal/webhook"
)

// maxBatchConcurrency is the most workers that the job queue takes.
const maxBatchConcurrency = 10_000

type workerSettings struct{ concurrency int }

func (a *app) workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Work on batches and webhooks without serving",
		Long: `Work on batches and webhooks without serving.

Any number of workers and servers can share one PostgreSQL database. Give them
all the same network flags, since a row or a webhook may go to any of them.`,
		Example: "  sitelens worker --database postgres://sitelens@db/sitelens",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.serving = true
			if settings[workerSettings](a).concurrency == 0 {
				return usageError("a worker with --batch-concurrency 0 would do nothing")
			}
			if _, err := a.batches(); err != nil {
				return err
			}
			a.logger().Info("working", "version", programVersion())
			return runAll(cmd.Context(), a.jobs()...)
		},
	}
	a.backgroundFlags(cmd.Flags())
	return cmd
}

func (a *app) batchFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "Server", func(f *pflag.FlagSet) {
		f.IntVar(&settings[workerSettings](a).concurrency, "batch-concurrency", batch.DefaultConcurrency,
			"batch rows in flight in this process; 0 leaves batches and webhooks to other processes")
	})
}

func (a *app) webhooks() (*webhook.Service, error) {
	return lazy(a, func() (*webhook.Service, error) {
		network, err := a.network()
		if err != nil {
			return nil, err
		}
		db, err := a.store()
		return webhook.New(db, webhook.Config{Network: network}), err
	})
}

func (a *app) batches() (*batch.Service, error) {
	return lazy(a, func() (*batch.Service, error) {
		concurrency := settings[workerSettings](a).concurrency
		if concurrency < 0 || concurrency > maxBatchConcurrency {
			return nil, usageError("--batch-concurrency must be from 0 to %d", maxBatchConcurrency)
		}
		lookups, err := a.lookups()
		if err != nil {
			return nil, err
		}
		webhooks, err := a.webhooks()
		if err != nil {
			return nil, err
		}
		taxonomies, err := a.taxonomies()
		if err != nil {
			return nil, err
		}
		rows := batch.Categorizer{Lookups: lookups, Catalog: taxonomies}
		db, err := a.store()
		return batch.New(db, batch.Config{
			Categorize: rows.Categorize, CheckTaxonomies: rows.Taxonomies, CheckWebhook: webhooks.CheckURL,
			Concurrency: concurrency, Logger: a.logger(),
		}), err
	})
}

// accountRoutes adds the endpoints for usage, batches and webhooks.
func (a *app) accountRoutes(s *site) error {
	batches, err := a.batches()
	if err != nil {
		return err
	}
	webhooks, err := a.webhooks()
	s.v1.AddUsage()
	s.v1.AddBatches(batches, settings[serveSettings](a).publicURL)
	s.v1.AddWebhooks(webhooks)
	return err
}

// workQueues works on batches and webhooks until ctx ends.
func (a *app) workQueues(ctx context.Context) error {
	if settings[workerSettings](a).concurrency == 0 {
		return nil
	}
	db, dbErr := a.store()
	batches, batchErr := a.batches()
	webhooks, webhookErr := a.webhooks()
	if err := errors.Join(dbErr, batchErr, webhookErr); err != nil {
		return err
	}
	return db.Work(ctx, append(batches.Queues(), webhooks.Queue())...)
}

// pruneHourly deletes what is past its age, at start and then every hour. Every
// node does so: it is safe to repeat, and needs no schedule to survive a restart.
func (a *app) pruneHourly(ctx context.Context) error {
	db, dbErr := a.store()
	batches, batchErr := a.batches()
	webhooks, webhookErr := a.webhooks()
	if err := errors.Join(dbErr, batchErr, webhookErr); err != nil {
		return err
	}
	for {
		now := time.Now()
		err := errors.Join(batches.Prune(ctx, now), webhooks.Prune(ctx, now), a.pruneSignIns(ctx, now))
		// A node with caching off must not empty the cache of the others.
		if age := settings[stateSettings](a).cacheAge; age > 0 {
			err = errors.Join(err, db.PruneResults(ctx, now.Add(-age)))
		}
		if err != nil && ctx.Err() == nil {
			a.logger().Warn("pruning failed", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Hour):
		}
	}
}
