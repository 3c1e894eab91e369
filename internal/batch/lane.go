package batch

import (
	"fmt"
	"net/netip"

	"sitelens/internal/store"
	"sitelens/internal/weburl"
)

// A batch is split into lanes. Each lane is one job that works its rows one
// after another, so a worker is one fetch in flight and lanes are the unit of
// both politeness and fairness.
const (
	// hostLanes is the most requests that one batch has open at one public host.
	hostLanes = 16
	// ownHostLanes is the same for a private address, which only the operator can
	// allow. It is still under DefaultConcurrency, to leave room for others.
	ownHostLanes = 192
	// maxLanes bounds the jobs that one request inserts. It keeps eight default processes busy.
	maxLanes = 2048

	// Small batches have workers of their own, so that they start at once even
	// while every other worker is waiting on a slow site.
	smallBatch = 100
	smallQueue = "small_batches"
	largeQueue = "batches"

	refFormat = "%s %s %d" // account, batch, lane
)

// assignLanes deals the inputs to lanes and counts the lanes used. A host with many
// rows gets lanes of its own, so that if it is slow it holds up nothing else.
func assignLanes(inputs []string) (rows []store.BatchRow, lanes int) {
	rows = make([]store.BatchRow, len(inputs))
	var hosts []*hostRows
	byName := map[string]*hostRows{}
	for i, input := range inputs {
		rows[i] = store.BatchRow{Number: i, Input: input}
		name, limit := hostOf(input)
		if byName[name] == nil {
			byName[name] = &hostRows{limit: limit}
			hosts = append(hosts, byName[name])
		}
		byName[name].numbers = append(byName[name].numbers, i)
	}
	deal := func(numbers []int, width int) {
		width = min(width, len(numbers))
		for i, number := range numbers {
			rows[number].Lane = lanes + i%width
		}
		lanes += width
	}

	var mixed []int
	var busy []*hostRows
	for _, host := range hosts {
		if len(host.numbers) > hostLanes {
			busy = append(busy, host)
		} else {
			mixed = append(mixed, host.numbers...)
		}
	}
	// Two rows a lane halves the jobs, once there are enough to fill a process.
	deal(mixed, min(max(DefaultConcurrency, len(mixed)/2), maxLanes))
	for _, host := range busy {
		deal(host.numbers, min(host.limit, max(1, maxLanes*len(host.numbers)/len(inputs))))
	}
	return rows, lanes
}

type hostRows struct {
	numbers []int
	limit   int
}

func hostOf(input string) (name string, lanes int) {
	target, err := weburl.Parse(input)
	if err != nil {
		return "", hostLanes
	}
	ip, _ := netip.ParseAddr(target.Hostname()) // the zero address is neither of these
	if ip.IsLoopback() || ip.IsPrivate() || target.Hostname() == "localhost" {
		return target.Host, ownHostLanes
	}
	return target.Host, hostLanes
}

// laneJobs ranks a batch's lanes. Every account's first lanes outrank anyone's
// later ones, and lanes of equal rank take turns, so neither a large batch nor
// many small ones crowd out another account.
func laneJobs(b store.Batch, lanes, openBatches int) []store.Job {
	const step = 32 // the lanes that each open batch is taken to hold
	queue := largeQueue
	if b.Total <= smallBatch && openBatches < 4 {
		queue = smallQueue
	}
	jobs := make([]store.Job, lanes)
	for lane := range jobs {
		priority := 4
		switch rank := lane + step*openBatches; {
		case rank < 2*step:
			priority = 1
		case rank < DefaultConcurrency:
			priority = 2
		case rank < 4*DefaultConcurrency:
			priority = 3
		}
		jobs[lane] = store.Job{Queue: queue, Priority: priority, Ref: fmt.Sprintf(refFormat, b.AccountID, b.ID, lane)}
	}
	return jobs
}
