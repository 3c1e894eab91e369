package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
)

const (
	// maxJobAttempts is only a backstop. A crash uses up one of River's attempts,
	// so handlers keep their own count of whatever is limited.
	maxJobAttempts = 10_000
	// jobTimeout ends a handler that hangs. The longest needs about 40 s.
	jobTimeout = 2 * time.Minute
	// jobRetryDelay follows a handler's error, which usually means that the database is away.
	jobRetryDelay = 2 * time.Second
	// jobStopGrace lets handlers finish on shutdown; those cut short run again later.
	jobStopGrace = 2 * time.Second
)

// Job is durable background work. It runs at least once, on any node.
type Job struct {
	Queue string
	// Ref tells the queue's handler which row to work on.
	Ref string
	// Priority runs from 1, first, to 4. Zero means 1.
	Priority int
}

// Queue says how this process works one kind of job.
type Queue struct {
	Name string
	// Workers is the most jobs of this queue that run at once in this process.
	Workers int
	// Handle does the work, and must be safe to repeat. It returns nil when the job
	// is done, or [RunAgain]. After any other error it is called again in a moment.
	Handle func(ctx context.Context, ref string) error
}

// RunAgain is a handler's way to free its worker and go on later. With no
// delay the job joins the end of its queue.
func RunAgain(after time.Duration) error { return river.JobSnooze(max(after, 0)) }

type jobArgs struct {
	Ref string `json:"ref"`
}

func (jobArgs) Kind() string { return "task" }

// Enqueue adds jobs, which exist only if the transaction commits.
func (tx *Tx) Enqueue(ctx context.Context, jobs ...Job) error {
	if len(jobs) == 0 {
		return nil
	}
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		params[i] = river.InsertManyParams{
			Args:       jobArgs{Ref: job.Ref},
			InsertOpts: &river.InsertOpts{Queue: job.Queue, Priority: job.Priority},
		}
	}
	_, err := tx.jobs.InsertManyFastTx(ctx, tx.tx, params)
	return err
}

// unfinishedJobs lists the jobs that wait or run, oldest first.
func (q Queries) unfinishedJobs(ctx context.Context) ([]Job, error) {
	return queryAll(ctx, q, func(j *Job) []any { return []any{&j.Queue, &j.Ref, &j.Priority} },
		`SELECT queue, args ->> 'ref', priority FROM river_job WHERE finalized_at IS NULL ORDER BY id`)
}

// Work runs the queues' jobs until ctx ends, and returns when all have stopped.
func (db *DB) Work(ctx context.Context, queues ...Queue) error {
	held := &leases{db: db, jobs: map[int64]int{}}
	handlers := map[string]Queue{}
	limits := map[string]river.QueueConfig{}
	for _, queue := range queues {
		handlers[queue.Name] = queue
		limits[queue.Name] = river.QueueConfig{MaxWorkers: queue.Workers}
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[jobArgs]) error {
		defer held.hold(job.ID)()
		err := handlers[job.Queue].Handle(ctx, job.Args.Ref)
		var snooze *river.JobSnoozeError
		switch {
		case err == nil, errors.As(err, &snooze):
			return err
		case errors.Is(ctx.Err(), context.Canceled):
			return RunAgain(0)
		}
		db.log.Warn("job will be retried", "queue", job.Queue, "ref", job.Args.Ref, "error", err)
		return RunAgain(jobRetryDelay)
	}))
	client, err := river.NewClient(db.engine.jobDriver, &river.Config{
		Queues:  limits,
		Workers: workers,
		Logger:  warningsOnly(db.log),
		// River's 100 ms would leave freed workers idle for most of a short job's time.
		FetchCooldown: 5 * time.Millisecond,
		// No notification announces a job that asked to run again.
		FetchPollInterval:           200 * time.Millisecond,
		JobTimeout:                  jobTimeout,
		SoftStopTimeout:             jobStopGrace,
		CompletedJobRetentionPeriod: time.Minute,
		ReindexerSchedule:           river.NeverSchedule(),
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // being stopped while starting is no failure
		}
		return fmt.Errorf("start the job queues: %w", err)
	}
	held.keep(ctx)
	<-client.Stopped()
	return nil
}
